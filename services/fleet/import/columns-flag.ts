import { wordsOf } from '../../base/files/column-words.ts';
import { FileError, shown } from '../../base/files/file-error.ts';
import type { Table } from '../../base/files/table.ts';
import { bestNamed, ROLES, type Columns, type Role } from './column-names.ts';

export interface NamedColumns {
  columns: Columns;
  /** Roles that the flag has decided, also by leaving them out. The others are still to be found. */
  settled: Set<Role>;
}

/** Reads `--columns`: every column in order (`lat,lon,truck,-,at`), or some by name (`at=gps_time,speed=-`). */
export function readColumnsFlag(path: string, flag: string | undefined, table: Table): NamedColumns {
  const columns: Columns = {};
  const settled = new Set<Role>();
  if (flag === undefined) return { columns, settled };
  const fail = (problem: string) => new FileError(`${path}: --columns ${flag} ${problem}.`);
  const byName = flag.includes('=');

  for (const [position, entry] of flag.split(',').entries()) {
    const [word = '', name = ''] = entry.split(/=(.*)/).map((part) => part.trim());
    if (word === '-' || word === '') continue;
    const role =
      ROLES.find((role) => role === word) ?? ROLES.find((role) => bestNamed(role, [word], [0])[0] === 0);
    if (!role)
      throw fail(`has the unknown name ${shown(word)}; use ${ROLES.join(', ')}, or - to skip a column`);
    if (settled.has(role)) throw fail(`names ${role} twice`);
    settled.add(role);
    if (name === '-') continue;
    const index = byName ? indexOf(name, table.header ?? []) : position;
    if (index < 0)
      throw fail(`needs one column ${shown(name)}; the file has ${table.header?.join(', ') ?? 'no header'}`);
    if (index >= table.width) throw fail(`names column ${index + 1}, but the file has ${table.width}`);
    columns[role] = index;
  }

  // A lone date or time column has to hold the whole moment.
  const parts = [columns.date, columns.time].filter((index) => index !== undefined);
  if (parts.length > 0 && columns.at !== undefined) throw fail('takes either at, or date and time');
  if (parts.length === 1) Object.assign(columns, { at: parts[0], date: undefined, time: undefined });
  if (parts.length > 0) settled.add('at');
  return { columns, settled: byName ? settled : new Set(ROLES) };
}

function indexOf(name: string, header: string[]): number {
  const alike = header.filter((other) => wordsOf(other) === wordsOf(name));
  return alike.length === 1 ? header.indexOf(alike[0]!) : header.indexOf(name);
}
