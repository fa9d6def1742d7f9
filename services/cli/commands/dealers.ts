import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { AdReport } from '../../leads/stats/report.ts';
import { Api, path } from '../api.ts';
import { integer, tenantLeaf } from '../arguments.ts';
import { print, table, type TenantOptions } from '../output.ts';
import { UsageError } from '../usage.ts';

type Options<Own> = TenantOptions & Partial<Own>;
type Row = Record<string, string | number | undefined>;

/** Adds `import` and `list`, and gives the latter. */
function addBasics(parent: Command, kind: 'dealers' | 'ads', columns: string[]): Command {
  tenantLeaf(
    parent,
    'import <file>',
    `Add or change ${kind} from CSV`,
    `${kind} import ${kind}.csv --tenant acme`,
  )
    .option('--columns <list>', `in order (${columns.join()}, or - to skip), or by name (id=Number)`)
    .action(async (file: string, options: Options<{ columns: string }>) => {
      const { openAdFile, openDealerFile } = await import('../../leads/dealers/files.ts');
      const { importItems } = await import('../import-items.ts');
      const open = kind === 'ads' ? openAdFile : openDealerFile;
      await importItems(await Api.find(options), `/v1/${kind}`, await open(file, options), options);
    });

  return tenantLeaf(parent, 'list', `List the ${kind}`, `${kind} list --tenant acme`)
    .option('--limit <count>', 'at most this many; default: all', integer(1))
    .action(async (options: Options<{ dealer: string; limit: number }>) => {
      const { tenant, dealer, limit } = options;
      const api = await Api.find(options);
      const rows = await api.list<Row>(`/v1/${kind}`, { tenant, dealer }, limit);
      print(options, rows, (all) =>
        table(all.map((row) => Object.fromEntries(columns.map((name) => [name, row[name]?.toString()])))),
      );
    });
}

export function addDealerCommands(program: Command): void {
  const dealers = program.command('dealers').description('Import and list dealers, and see how their ads do');
  const ads = program.command('ads').description('Import and list ads');
  addBasics(dealers, 'dealers', ['id', 'name', 'email']);
  addBasics(ads, 'ads', ['id', 'dealer', 'title', 'make', 'model', 'year', 'price']).option(
    '--dealer <id>',
    "only this dealer's",
  );

  tenantLeaf(
    dealers,
    'stats <dealer>',
    "Show a dealer's ads beside their benchmarks",
    'dealers stats d-17 --tenant acme',
  )
    .option('--from <date>', 'the first day; default: 30 days in all')
    .option('--to <date>', 'the last day; default: today')
    .option('--csv <by>', 'write CSV, with a row for each "ad", or for each ad and "day"')
    .action(async (dealer: string, options: Options<{ from: string; to: string; csv: string }>) => {
      const { tenant, from, to, csv: by } = options;
      if (by && options.json) throw new UsageError('Choose either --csv or --json.');
      const api = await Api.find(options);
      const route = path`/v1/dealers/${dealer}/stats`;
      if (by) {
        const csv = await api.open('GET', `${route}.csv`, { query: { tenant, from, to, by } });
        return pipeline(csv, process.stdout, { end: false });
      }
      print(options, await api.list<AdReport>(route, { tenant, from, to }), (all) =>
        table(
          all.map(({ id, title, views, leads, viewsPerDay, leadsPerDay, benchmark }) => ({
            ...{ ad: id, title, views, leads },
            'views a day': viewsPerDay?.toFixed(1),
            'similar ads': benchmark?.viewsPerDay.toFixed(1),
            'leads a day': leadsPerDay?.toFixed(2),
            'their leads': benchmark?.leadsPerDay.toFixed(2),
          })),
        ),
      );
    });
}
