import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { Api, path } from '../api.ts';
import { integer, leaf, time } from '../arguments.ts';
import type { CommonOptions } from '../output.ts';
import { UsageError } from '../usage.ts';

interface TailOptions extends CommonOptions {
  tenant?: string;
  key?: string;
  since?: string;
  until?: string;
  last?: number;
  limit?: number;
  follow?: boolean;
  meta?: boolean;
  format: 'jsonl' | 'csv';
}

export function addTailCommand(program: Command): void {
  leaf(
    program,
    'tail <topic>',
    "Print a topic's decoded events, from its start to its present end",
    'tail locations --tenant acme --key 007',
    'tail locations --last 0 --follow',
    'tail locations --since 2027-01-31T00:00:00Z --format csv',
  )
    .option('--tenant <tenant>', 'only this tenant, by name or id')
    .option('--key <key>', 'only this key; with --tenant, the part after "tenant/"')
    .option('--since <time>', 'from this time of receipt', time)
    .option('--until <time>', 'up to this time of receipt', time)
    .option('--last <count>', "only each partition's newest records", integer(0))
    .option('--limit <count>', 'stop after this many', integer(1))
    .option('-f, --follow', 'wait for new events')
    .option('--meta', 'add the partition, offset, key and time of receipt')
    .addOption(
      new Option('--format <format>', 'CSV has a row for each fix')
        .choices(['jsonl', 'csv'])
        .default('jsonl'),
    )
    .action(async (topic: string, options: TailOptions) => {
      const { tenant, key, since, until, last, limit, follow, json, format, meta } = options;
      if (json && (format === 'csv' || (follow && !limit))) {
        throw new UsageError(
          '--json prints one array, so it goes neither with CSV nor with --follow without --limit.',
        );
      }
      const { formatEvents } = await import('../tail-formats.ts');
      const query = { tenant, key, since, until, last, limit, follow };
      const api = await Api.find(options);
      const lines = await api.open('GET', path`/v1/ops/topics/${topic}/events`, { query });
      await pipeline(formatEvents(lines, json ? 'json' : format, meta), process.stdout, {
        end: false,
      });
    });
}
