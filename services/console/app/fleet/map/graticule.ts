import { lonNear, spotOf } from './geometry.ts';
import type { Painter } from './sheet.ts';

const STEPS = [0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60];
const LEAST_PIXELS = 130;
// The scale and the buttons are in the corners.
const CORNER = 50;

const degrees = (value: number, sides: string): string =>
  `${Math.abs(+value.toFixed(4))}° ${Math.abs(value) < 1e-9 ? '' : sides[Number(value < 0)]}`;

/** Meridians and parallels, with their degrees along the edges. */
export const graticule: Painter = (sheet) => {
  const { pen, map, width, height, scale } = sheet;
  const step = STEPS.find((each) => (each / 360) * scale >= LEAST_PIXELS) ?? 90;
  const bounds = map.getBounds();
  const between = (from: number, to: number): number[] =>
    Array.from(
      { length: Math.floor(to / step) - Math.ceil(from / step) + 1 },
      (_none, index) => (Math.ceil(from / step) + index) * step,
    );

  pen.fillStyle = `${sheet.colour('muted')}20`;
  for (const lon of between(bounds.getWest(), bounds.getEast())) {
    const x = Math.round(((lon - bounds.getWest()) / 360) * scale);
    pen.fillRect(x, 0, 1, height);
    if (x < width - 2 * CORNER)
      sheet.label({ text: degrees(lonNear(lon, 0), 'EW'), x: x + 5, y: 11, ink: 'faint', rank: 0 });
  }
  for (const lat of between(Math.max(-80, bounds.getSouth()), Math.min(80, bounds.getNorth()))) {
    const y = Math.round(sheet.y(spotOf({ lat, lon: 0 }).y));
    pen.fillRect(0, y, width, 1);
    if (y < height - CORNER) sheet.label({ text: degrees(lat, 'NS'), x: 6, y: y - 8, ink: 'faint', rank: 0 });
  }
};
