import { type CountryCode, isSupportedCountry } from 'libphonenumber-js';
import { z } from 'zod';
import { FileError, shown } from '../../../base/files/file-error.ts';
import { describeRoles } from '../../../base/files/table.ts';
import { columnsOption, type MappedTable, openMappedCsv } from '../../../base/import/mapped-table.ts';
import type { ItemFile } from '../../../base/import/send-items.ts';
import { lacksCountry } from '../../../base/phone.ts';
import { COLUMN_NAMES, type Role } from './column-names.ts';
import { optOutReader } from './opt-outs.ts';
import { readRow, valueAt } from './read-row.ts';

export const importOptions = z.object({
  columns: columnsOption,
  country: z
    .string()
    .toUpperCase()
    .refine(isSupportedCountry, 'must be a country code such as NL')
    .optional()
    .describe("Of phone numbers without a country code; default: the tenant's."),
});

/** Reads the file once through, so that what is wrong with it as a whole shows before anything is sent. */
export async function openRecipientFile(
  path: string,
  options: { columns?: string; country?: CountryCode | null },
): Promise<ItemFile> {
  const country = options.country ?? undefined;
  const mapped = await openMappedCsv(path, COLUMN_NAMES, options.columns);
  const { table, columns } = mapped;
  if ((columns.id ?? columns.email ?? columns.phone) === undefined)
    throw new FileError(`${path}: no column holds an id, email or phone; name one with --columns id=NAME.`);
  if (!options.columns?.includes('name=')) settleHalfName(mapped);
  await checkRows(path, mapped, country);

  const optOuts = optOutReader(mapped.others);
  return {
    path,
    table,
    notes: describe(mapped, optOuts.names),
    itemOf(cells) {
      const channels = optOuts.read(cells);
      if (typeof channels === 'string') return channels;
      const change = readRow(cells, mapped, country);
      return typeof change === 'string' ? change : { ...change, channels };
    },
  };
}

/** Beside "Vorname", "Name" is the last name; beside "Surname" or "Apellidos", it is the first. */
function settleHalfName({ table: { header = [] }, columns }: MappedTable<Role>): void {
  const { name, firstName, lastName } = columns;
  if (!/^(?:name|naam|nombre)$/i.test(header[name ?? -1] ?? '')) return;
  if (lastName === undefined && /^(?:vorname|voornaam)$/i.test(header[firstName ?? -1] ?? ''))
    Object.assign(columns, { lastName: name, name: undefined });
  if (firstName === undefined && /^(?:surname|apellidos?)$/i.test(header[lastName ?? -1] ?? ''))
    Object.assign(columns, { firstName: name, name: undefined });
}

/** A stray number without a country code costs its row. When most lack one, the file needs a country. */
async function checkRows(
  path: string,
  { table, columns }: MappedTable<Role>,
  country?: CountryCode,
): Promise<void> {
  let lead = 0;
  let example: string | undefined;
  for await (const { rows } of table.read()) {
    for (const { line, cells, problem } of country ? [] : rows) {
      const phone = problem ? undefined : valueAt(cells as string[], columns.phone);
      if (!phone) continue;
      const lacks = lacksCountry(phone);
      lead += lacks ? 1 : -1;
      if (lacks) example ??= `line ${line}: the phone number ${shown(phone)}`;
    }
  }
  if (lead > 0) {
    throw new FileError(
      `${path} ${example} has no country code, like most in the file; give their country with --country, such as NL, or start each with +.`,
    );
  }
}

function describe(mapped: MappedTable<Role>, optOuts: string[]): string[] {
  const { columns, others } = mapped;
  return [
    describeRoles(mapped.table, mapped.columns),
    columns.id === undefined &&
      'No column holds ids, so the email address is the id, or else the phone number.',
    others.length > 0 && `Fields for templates: ${others.map(({ name }) => name).join(', ')}.`,
    optOuts.length > 0 && `Opt-outs come from ${optOuts.join(', ')}.`,
  ].filter((note) => note !== false);
}
