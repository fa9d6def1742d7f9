import { wordsOf } from '../../base/files/column-words.ts';
import { FileError, shown } from '../../base/files/file-error.ts';
import type { Row, Table } from '../../base/files/table.ts';
import { bestNamed, VAGUE_TRUCK, type Columns, type Role } from './column-names.ts';
import { readColumnsFlag } from './columns-flag.ts';
import type { ImportOptions } from './options.ts';
import { speedUnitIn } from './speed-units.ts';
import { timeCandidates } from './time-columns.ts';

/** Decides which column holds what, from the flags, the header and the first rows. It never picks among equals. */
export function chooseColumns(path: string, table: Table, sample: Row[], options: ImportOptions): Columns {
  const { columns, settled } = readColumnsFlag(path, options.columns, table);
  const header = table.header ?? [];
  const first = sample[0];
  const fail = (problem: string) => new FileError(`${path} line ${first?.line ?? 1}: ${problem}.`);
  const example = (index: number) => `${shown(header[index])} (${shown(first?.cells[index] ?? '')})`;
  const free = () => [...header.keys()].filter((index) => !Object.values(columns).includes(index));
  const take = (role: Role, candidates: number[]) => {
    if (settled.has(role)) return;
    if (candidates.length > 1) {
      const fix = `--columns ${shown(`${role}=${header[candidates[0]!]}`)}`;
      throw fail(
        `${candidates.map(example).join(' and ')} could each be the column for ${role}; choose, as in ${fix}`,
      );
    }
    columns[role] = candidates[0];
  };

  if (!table.header && options.columns === undefined) {
    const row = shown(first?.cells.join(', ') ?? '');
    throw fail(
      `no header names the columns of ${row}; name them in order, as in --columns lat,lon,truck,-,at`,
    );
  }
  for (const role of ['lat', 'lon', 'heading', 'accuracy'] as const)
    take(role, bestNamed(role, header, free()));
  const speeds = bestNamed('speed', header, free());
  // One speed in several units is no ambiguity.
  const units = new Set(speeds.map((index) => speedUnitIn(header[index]!)).filter(Boolean));
  take('speed', units.size === speeds.length ? speeds.slice(0, 1) : speeds);

  const trucks = bestNamed('truck', header, free());
  const idsIn = (index: number) => new Set(sample.map(({ cells }) => cells[index]).filter(Boolean));
  const isVague = (index: number) => !settled.has('truck') && VAGUE_TRUCK.test(wordsOf(header[index]!));
  if (options.truck === undefined) {
    take('truck', trucks);
    if (
      columns.truck !== undefined &&
      isVague(columns.truck) &&
      idsIn(columns.truck).size === sample.length
    ) {
      const fixes = `--columns truck=${header[columns.truck]}, or give the file's one truck with --truck`;
      throw fail(`${example(columns.truck)} may name the row and not the truck; confirm it with ${fixes}`);
    }
  } else if (!settled.has('truck')) {
    columns.truck = trucks.find((index) => !isVague(index));
  }

  if (!settled.has('at')) {
    const candidates = timeCandidates(header, free(), sample);
    for (const [role, indexes] of Object.entries(candidates)) take(role as Role, indexes);
  }

  const missing = (['lat', 'lon', 'at'] as const).filter(
    (role) => (role === 'at' ? (columns.at ?? columns.date) : columns[role]) === undefined,
  );
  const among = table.header ? `among ${header.map(shown).join(', ')}` : `in --columns ${options.columns}`;
  if (missing.length > 0) {
    throw fail(
      `no column for ${missing.join(', ')} ${among}; name the columns, as in --columns lat,lon,truck,-,at`,
    );
  }
  if (columns.truck === undefined && options.truck === undefined) {
    throw fail(
      `no column for the truck ${among}; name it with --columns, or give the file's one truck with --truck`,
    );
  }
  return columns;
}
