import type { Cell } from '../../base/files/table.ts';

const PLAIN = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;
const DEGREES =
  /^([NSEW]?)\s*(-?)([\d.]+)\s*(?:°\s*(?:([\d.]+)\s*['′’]\s*(?:([\d.]+)\s*["″”])?)?)?\s*([NSEW]?)$/i;

// No value of a position runs into thousands, so a comma is always the decimal mark.
const respelled = (text: string) => text.trim().replace('−', '-').replaceAll(',', '.');

const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];
const EXACT_DIGITS = 15;

/** What `Number` gives for `-12.345`, in a fifth of the time: both sides of the division are exact. Else NaN. */
function readShortDecimal(text: string): number {
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  if (text.length === start || text.length - start > EXACT_DIGITS) return NaN;
  let digits = 0;
  let scale = 0;
  for (let index = start; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= ZERO && code <= ZERO + 9) {
      digits = digits * 10 + (code - ZERO);
      scale *= 10;
    } else if (code === POINT && scale === 0 && index > start) scale = 1;
    else return NaN;
  }
  return (start ? -digits : digits) / (scale || 1);
}

/** The number in a cell, or NaN. */
export function readNumber(cell: Cell): number {
  if (typeof cell !== 'string') return cell ?? NaN;
  const short = readShortDecimal(cell);
  if (!Number.isNaN(short)) return short;
  if (PLAIN.test(cell)) return Number(cell);
  const text = respelled(cell.normalize('NFKC'));
  return PLAIN.test(text) ? Number(text) : NaN;
}

/** Decimal degrees from `-97.5`, `97.5 W` or `97°30'00"W`, or NaN. `sides` is the axis's letters, positive first. */
export function readDegrees(cell: Cell, sides: 'NS' | 'EW'): number {
  const plain = readNumber(cell);
  if (!Number.isNaN(plain) || typeof cell !== 'string') return plain;
  const match = DEGREES.exec(respelled(cell));
  if (!match) return NaN;
  const [, before = '', minus, degrees, minutes = 0, seconds = 0, after = ''] = match;
  const side = (before + after).toUpperCase();
  if (side && (minus || side.length > 1 || !sides.includes(side))) return NaN;
  if (Number(minutes) >= 60 || Number(seconds) >= 60) return NaN;
  const size = Number(degrees) + Number(minutes) / 60 + Number(seconds) / 3600;
  return minus || side === sides[1] ? -size : size;
}
