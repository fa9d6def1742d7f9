import { type Place, spotOf, unbroken } from './geometry.ts';
import type { Painter } from './sheet.ts';

/** Nothing joins one line to the next. A line of one point is a dot. */
export function paintLines(lines: Place[][], ink: string, width: number, opacity = ''): Painter {
  const projected = lines.map((line) => unbroken(line).map(spotOf));
  return (sheet) => {
    sheet.pen.beginPath();
    for (const line of projected) sheet.trace(line);
    sheet.stroke(ink, width, opacity);
    for (const [only, next] of projected) {
      if (!only || next) continue;
      sheet.disc(sheet.x(only.x), sheet.y(only.y), width + 1);
      sheet.fill(ink, opacity);
    }
  };
}
