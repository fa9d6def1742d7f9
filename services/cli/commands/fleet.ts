import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import type { ImportOptions } from '../../fleet/import/read-positions.ts';
import { Api } from '../api.ts';
import { leaf, tenantLeaf } from '../arguments.ts';
import { count, print, type TenantOptions } from '../output.ts';

export function addFleetCommands(program: Command): void {
  tenantLeaf(
    program,
    'import <file>',
    'Import positions from CSV, JSON Lines, GeoJSON or GPX',
    'import trips.csv --tenant acme',
    'import feed.txt --tenant acme --columns lat,lon,truck,-,at --timezone America/New_York',
    'import drive.gpx --tenant acme --truck 007',
  )
    .option('--timezone <zone>', 'the zone of times that have none, such as Europe/Amsterdam')
    .option('--columns <list>', 'the columns in order (lat,lon,truck,-,at), or by name (at=gps_time)')
    .option('--truck <id>', 'the truck, for a file that names none')
    .option('--speed-unit <unit>', 'm/s, km/h, mph or knots; default: from the header, else m/s')
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2027').choices(['dmy', 'mdy', 'ymd']))
    .addOption(
      new Option('--format <format>', 'default: from the content').choices([
        'csv',
        'jsonl',
        'geojson',
        'gpx',
      ]),
    )
    .action(async (file: string, options: TenantOptions & ImportOptions) =>
      (await import('../import.ts')).importFile(file, options),
    );

  tenantLeaf(
    program,
    'export',
    "Write the trucks' windows to stdout",
    'export --tenant acme --format csv > windows.csv',
    'export --tenant acme --truck 007 --format gpx',
  )
    .option('--truck <id>', 'only this truck')
    .addOption(
      new Option('--format <format>', 'default: csv, or geojson with --json').choices([
        'csv',
        'gpx',
        'geojson',
      ]),
    )
    .action(async (options: TenantOptions & { truck?: string; format?: string }) => {
      const { tenant, truck, json, format = json ? 'geojson' : 'csv' } = options;
      const api = await Api.find(options);
      const text = await api.open('GET', '/v1/export', { query: { tenant, truck, format } });
      await pipeline(json && format !== 'geojson' ? asJsonString(text) : text, process.stdout, {
        end: false,
      });
    });

  leaf(
    program.command('rebuild').description('Restore stored data from its topic'),
    'history',
    'Restore windows from the topic while reads go on',
    'rebuild history',
    'rebuild history --tenant acme',
  )
    .option('--tenant <tenant>', 'by name or id; default: all')
    .action(async (options: TenantOptions) => {
      const api = await Api.find(options);
      const done = await api.call<{ events: number; fixes: number }>('POST', '/v1/ops/rebuild/history', {
        body: { tenant: options.tenant },
      });
      print(
        options,
        done,
        ({ events, fixes }) => `Wrote ${count(fixes, 'fix', 'fixes')} from ${count(events, 'event')} again.`,
      );
    });
}

async function* asJsonString(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  yield '"';
  for await (const piece of pieces) yield JSON.stringify(piece).slice(1, -1);
  yield '"\n';
}
