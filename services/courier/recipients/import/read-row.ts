import type { CountryCode } from 'libphonenumber-js';
import { shown } from '../../../base/files/file-error.ts';
import { cellValue, NOTHING, refuseRounded } from '../../../base/import/cells.ts';
import type { MappedTable } from '../../../base/import/mapped-table.ts';
import { readPhone } from '../../../base/phone.ts';
import type { RecipientChange } from '../shapes.ts';
import type { Role } from './column-names.ts';

// How Google Contacts puts several values in a cell.
const SEVERAL = ':::';

export const valueAt = (cells: string[], index: number | undefined): string | undefined =>
  cellValue(cells[index ?? -1]?.split(SEVERAL)[0]);

/** A row as an upsert, or its fault. An empty cell leaves what is stored. */
export function readRow(
  cells: string[],
  { table, columns, others }: MappedTable<Role>,
  country?: CountryCode,
): RecipientChange | string {
  const value = (role: Role): string | undefined => valueAt(cells, columns[role]);
  // Null is a surname too.
  const [name, first, last] = [columns.name, columns.firstName, columns.lastName].map(
    (index) => cells[index ?? -1] || undefined,
  );

  const written = value('phone');
  const phone = written === undefined ? undefined : readPhone(written, country);
  if (typeof phone === 'string') return `phone: ${shown(written)} ${phone}`;
  const email = value('email')?.replace(/^mailto:|^[^<>@]*<([^<>]*)>$/i, '$1');

  // A footer or a remark would otherwise become a person.
  if (cells.length === 1 && table.width > 1 && !email && !phone)
    return `the row has one value for ${table.width} columns`;

  const id = columns.id === undefined ? (email?.toLowerCase() ?? phone?.number) : value('id');
  if (!id)
    return columns.id === undefined ? 'the row has no email or phone to serve as its id' : 'id: is empty';
  const rounded = refuseRounded('id', id);
  if (rounded) return rounded;

  const fields: Record<string, string> = {};
  for (const { name, index } of others) if (cells[index]) fields[name] = cells[index];
  if (first) fields.first_name = first;
  if (last) fields.last_name = last;

  return {
    id,
    email,
    phone: phone?.number,
    name: name ?? ([first, last].filter(Boolean).join(' ') || undefined),
    tags: tagsOf(cells[columns.tags ?? -1]),
    timezone: value('timezone'),
    fields,
  };
}

/** Mailchimp quotes each tag, and Google Contacts stars its own. */
function tagsOf(cell = ''): string[] | undefined {
  const parts = cell.match(/^"/)
    ? cell.split(/",\s?"/)
    : cell.split(cell.includes(SEVERAL) ? SEVERAL : /[,;|\r\n]/);
  const tags = parts
    .map((tag) => tag.trim().replace(/^"|"$|^\* /g, ''))
    .filter((tag) => tag && !NOTHING.test(tag));
  return tags.length > 0 ? tags : undefined;
}
