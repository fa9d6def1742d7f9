import { shown } from '../../base/files/file-error.ts';

const CURRENCY = /^(?:\p{Sc}|[A-Z]{3})|(?:\p{Sc}|[A-Z]{3})$/gu;
const WITH_POINT = /^(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d{1,2}0*)?$/;
const WITH_COMMA = /^(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d{1,2}0*)?$/;
const THOUSANDS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** A price as people write it, or why it is none. Money has two decimals, so `12.500` is in thousands. */
export function readPrice(cell: string): number | string {
  const text = cell
    .normalize('NFKC')
    .replace(/[\s'’]/g, '')
    .replace(CURRENCY, '')
    .replace(/[.,][-–]+$/, '');
  if (THOUSANDS.test(text)) return Number(text.replace(/[.,]/, ''));
  if (WITH_POINT.test(text)) return Number(text.replaceAll(',', ''));
  if (WITH_COMMA.test(text)) return Number(text.replaceAll('.', '').replace(',', '.'));
  return `price: ${shown(cell)} is not an amount such as 12500 or 12,500.00`;
}
