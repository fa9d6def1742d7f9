import { z } from 'zod';
import { wordsOf } from '../files/column-words.ts';
import { openCsv } from '../files/csv-table.ts';
import { FileError, shown } from '../files/file-error.ts';
import type { Table } from '../files/table.ts';
import { readHead } from '../files/text-file.ts';
import { findTextLayout } from './text-layout.ts';

/** For each role, patterns for a header's words, from the best to the weakest. */
export type ColumnNames<Role extends string> = Record<Role, RegExp[]>;

export interface MappedTable<Role extends string> {
  table: Table;
  columns: Partial<Record<Role, number>>;
  /** The columns without a role, each under a distinct name in snake_case. */
  others: { name: string; index: number }[];
}

export const columnsOption = z
  .string()
  .min(1, 'is empty')
  .max(2000)
  .optional()
  .describe('In order (id,-,email) or by name (id=Badge).');

const MAX_COLUMNS = 1000;
const LONGEST_NAME = 60;

/**
 * Opens a CSV file and gives its columns their roles. `choice` names every column in order
 * (`id,-,email`), or some by their header (`id=Badge,phone=-`). Two equally good columns are refused.
 */
export async function openMappedCsv<Role extends string>(
  path: string,
  names: ColumnNames<Role>,
  choice?: string,
): Promise<MappedTable<Role>> {
  const fail = (problem: string): FileError => new FileError(`${path}: ${problem}.`);
  const roles = Object.keys(names) as Role[];
  const entries = (choice?.split(',') ?? []).map((entry) => entry.split(/=(.*)/).map((part) => part.trim()));
  const inOrder = choice !== undefined && !choice.includes('=');
  const patterns = roles.flatMap((role) => names[role]);
  const chosen = new Set(entries.map(([, name = '']) => wordsOf(name)).filter(Boolean));

  if ((await readHead(path)).trim() === '') throw fail('the file is empty');
  const table = await openCsv(
    path,
    (cell) => {
      const words = cell.length > 200 || cell.includes('@') ? '' : wordsOf(cell);
      return chosen.has(words) || patterns.some((pattern) => pattern.test(words));
    },
    findTextLayout,
  );
  const { header = [], width } = table;
  if (width > MAX_COLUMNS) throw fail(`the file has more than ${MAX_COLUMNS} columns`);
  if (!table.header && !inOrder)
    throw fail(`no row names the columns; list them in order with --columns, from ${roles.join(', ')} and -`);

  const columns: Partial<Record<Role, number>> = {};
  const settled = new Set<Role>();
  for (const [position, [word = '', name = '']] of entries.entries()) {
    if (word === '-' || word === '') continue;
    const role = roles.find((each) => wordsOf(each) === wordsOf(word));
    if (!role) throw fail(`--columns has the unknown name ${shown(word)}; use ${roles.join(', ')} or -`);
    if (settled.has(role)) throw fail(`--columns names ${role} twice`);
    settled.add(role);
    if (name === '-') continue;
    const found = inOrder ? [position] : indexesWhere(header, (each) => wordsOf(each) === wordsOf(name));
    if (found.length !== 1)
      throw fail(`--columns needs one column ${shown(name)}; the file has ${header.map(shown).join(', ')}`);
    if (found[0]! >= width) throw fail(`--columns names column ${position + 1}, but the file has ${width}`);
    columns[role] = found[0];
  }

  const isFree = (index: number): boolean => !Object.values(columns).includes(index);
  for (const role of inOrder ? [] : roles.filter((each) => !settled.has(each))) {
    const best = names[role]
      .map((pattern) => indexesWhere(header, (name, index) => isFree(index) && pattern.test(wordsOf(name))))
      .find(({ length }) => length > 0);
    if (best && best.length > 1) {
      const rivals = best.map((index) => shown(header[index])).join(' and ');
      throw fail(`${rivals} could each be the ${role}; choose one with --columns ${role}=NAME`);
    }
    if (best) columns[role] = best[0];
  }
  const isOther = (index: number): boolean => isFree(index) && (!inOrder || index >= entries.length);
  return {
    table,
    columns,
    others: nameOthers(
      header,
      indexesWhere(header, (_name, index) => isOther(index)),
    ),
  };
}

const indexesWhere = (header: string[], fits: (name: string, index: number) => boolean): number[] =>
  header.flatMap((name, index) => (fits(name, index) ? index : []));

function nameOthers(header: string[], indexes: number[]): { name: string; index: number }[] {
  const taken = new Set<string>();
  return indexes.map((index) => {
    const words = [...wordsOf(header[index]!.normalize())].slice(0, LONGEST_NAME).join('');
    const base = words.replaceAll(' ', '_') || `column_${index + 1}`;
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base}_${count}`;
    taken.add(name);
    return { name, index };
  });
}
