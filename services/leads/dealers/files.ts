import { z } from 'zod';
import { whole } from '../../base/files/column-words.ts';
import { FileError, shown } from '../../base/files/file-error.ts';
import { unguardFormula } from '../../base/files/formula-guard.ts';
import { describeRoles } from '../../base/files/table.ts';
import { cellValue, refuseRounded } from '../../base/import/cells.ts';
import { type ColumnNames, columnsOption, openMappedCsv } from '../../base/import/mapped-table.ts';
import type { ItemFile } from '../../base/import/send-items.ts';
import { readPrice } from './prices.ts';

export const importOptions = z.object({ columns: columnsOption });
export type OpenFile = (path: string, options: { columns?: string }) => Promise<ItemFile>;

const ID = '(?:id|no|nr|number|nummer|code)';
const DEALER = '(?:dealer|dealership|seller|verkoper|händler)';
const names = (...sources: string[]): RegExp[] => sources.map(whole);

const DEALER_COLUMNS = {
  id: names(`${DEALER} ${ID}`, ID, DEALER),
  name: names(`(?:${DEALER}|company) (?:name|naam)`, 'name|naam|company|bedrijf|bedrijfsnaam|firma', DEALER),
  email: names('leads? e mail', `(?:${DEALER} |contact )?e mail(?: address| adres| adresse)?|mail`),
};

const AD_COLUMNS = {
  id: names(`(?:ad|advert|advertisement|advertentie|item|listing) ${ID}`, ID, 'ad|advertisement|listing'),
  dealer: names(`${DEALER} ${ID}`, DEALER),
  title: names('(?:ad )?title|titel'),
  make: names('make|brand|manufacturer|merk|marke'),
  model: names('model|modell'),
  year: names('(?:model |build |construction )?year|bouwjaar|baujahr|jaar'),
  price: names('(?:asking )?(?:price|prijs|preis)(?: eur| usd| gbp)?|vraagprijs'),
  url: names('(?:ad )?(?:url|link)'),
};

/** An empty cell leaves what is stored. */
async function openItems(path: string, known: ColumnNames<string>, choice?: string): Promise<ItemFile> {
  const mapped = await openMappedCsv(path, known, choice);
  const { table, columns, others } = mapped;
  if (columns.id === undefined)
    throw new FileError(`${path}: no column holds the ids; name one with --columns id=NAME.`);
  const unused = others.map(({ name }) => name).join(', ');

  return {
    path,
    table,
    notes: [describeRoles(mapped.table, mapped.columns), ...(unused ? [`Not used: ${unused}.`] : [])],
    itemOf(cells) {
      // A footer or a remark would otherwise become a dealer.
      if (cells.length === 1 && table.width > 1) return `the row has one value for ${table.width} columns`;
      const item: Record<string, string | number> = {};
      for (const [role, index] of Object.entries(columns)) {
        const cell = cellValue(unguardFormula(cells[index!] ?? ''));
        if (cell === undefined) {
          if (role === 'id') return 'id: is empty';
        } else if (role === 'price' || role === 'year') {
          const value = role === 'price' ? readPrice(cell) : readYear(cell);
          if (typeof value === 'string') return value;
          item[role] = value;
        } else {
          const rounded = (role === 'id' || role === 'dealer') && refuseRounded(role, cell);
          if (rounded) return rounded;
          item[role] = cell;
        }
      }
      return item;
    },
  };
}

function readYear(cell: string): number | string {
  const year = readPrice(cell);
  return Number.isInteger(year) ? year : `year: ${shown(cell)} is not a year such as 2021`;
}

export const openDealerFile: OpenFile = (path, { columns }) => openItems(path, DEALER_COLUMNS, columns);
export const openAdFile: OpenFile = (path, { columns }) => openItems(path, AD_COLUMNS, columns);
