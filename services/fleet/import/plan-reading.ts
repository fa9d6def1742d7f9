import { wordsOf } from '../../base/files/column-words.ts';
import { FileError, shown } from '../../base/files/file-error.ts';
import { describeRoles, sampleRows, type Table } from '../../base/files/table.ts';
import { chooseColumns } from './choose-columns.ts';
import { ROLES } from './column-names.ts';
import { openTable } from './open-table.ts';
import { readOptions, type ImportOptions } from './options.ts';
import type { Reading } from './read-row.ts';
import { settleTimes } from './settle-times.ts';
import { METRES_PER_SECOND, speedUnitIn } from './speed-units.ts';
import { describeIds, requireOneTruck } from './truck-ids.ts';
import { findZone } from './zones.ts';

const SAMPLE_ROWS = 500;

// `time_utc` does, and `Time (UTC+2)` does not.
const namesUtc = (name: string) => /\b(utc|gmt)\b(?! \d)/.test(wordsOf(name));

/** Decides how to read a file, with a note for each decision, or throws at the first doubt. */
export async function planReading(
  path: string,
  options: ImportOptions,
): Promise<{ table: Table; reading: Reading; notes: string[] }> {
  const settings = readOptions(options);
  const { table, fileTruck } = await openTable(path, settings.format);
  const sample = await sampleRows(table, SAMPLE_ROWS);
  if (table.width === 0) return withoutColumns(path, table);
  const columns = chooseColumns(path, table, sample, options);
  if (options.truck !== undefined && columns.truck !== undefined) {
    const anonymous = fileTruck !== undefined && sample[0]?.cells[columns.truck] === fileTruck;
    if (!anonymous) await requireOneTruck(path, table, columns.truck);
    columns.truck = undefined;
  }
  const nameOf = (index: number | undefined) => table.header?.[index ?? -1] ?? '';

  const inOrder = Object.fromEntries(ROLES.map((role) => [role, columns[role]]));
  const notes = fileTruck === undefined ? [describeRoles(table, inOrder)] : [];
  if (sample.length === 0) notes.push('The file holds no positions.');
  if (options.truck !== undefined) notes.push(`Every row belongs to truck ${shown(options.truck)}.`);
  else notes.push(...describeIds(sample, columns.truck!, fileTruck));

  const saysUtc = [columns.at, columns.date, columns.time].some((index) => namesUtc(nameOf(index)));
  const zone = settings.zone ?? (saysUtc ? findZone('UTC') : undefined);
  if (zone)
    notes.push(`Times without a zone are read as ${zone.name}${saysUtc ? '; the header says UTC' : ''}.`);
  const { note, dateOrder } = await settleTimes(path, table, columns, {
    zone,
    dateOrder: settings.dateOrder,
  });
  if (note) notes.push(note);

  const speeds = sample.map(({ cells }) => String(cells[columns.speed ?? -1] ?? '')).filter(Boolean);
  // The unit may also stand in a row of its own, under the header.
  const stated = speedUnitIn(nameOf(columns.speed)) ?? speedUnitIn(speeds[0] ?? '');
  const speedUnit = settings.speedUnit ?? stated ?? METRES_PER_SECOND;
  if (speeds.length > 0) {
    const overruled = stated && stated.name !== speedUnit.name ? `, though the file says ${stated.name}` : '';
    const guessed = (stated ?? settings.speedUnit) ? '' : '; --speed-unit changes that';
    notes.push(`Speeds are read as ${speedUnit.name}${overruled}${guessed}.`);
  }
  return { table, notes, reading: { columns, zone, dateOrder, speedUnit, truck: options.truck } };
}

/** JSON without a single record: an empty list is an empty import, and anything else is a mistake. */
async function withoutColumns(path: string, table: Table): ReturnType<typeof planReading> {
  for await (const { rows } of table.read()) {
    if (!rows[0]) continue;
    const problem = rows[0].problem ?? 'the record is empty';
    throw new FileError(
      `${path} line ${rows[0].line}: ${problem}. No record can be read; is --format needed?`,
    );
  }
  const reading = {
    columns: {},
    zone: undefined,
    dateOrder: undefined,
    speedUnit: METRES_PER_SECOND,
    truck: undefined,
  };
  return { table, reading, notes: ['The file holds no positions.'] };
}
