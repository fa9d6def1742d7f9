import type { Command } from 'commander';
import type { DeadLetter, Tally } from '../../../sdk/index.ts';
import { Api, path } from '../api.ts';
import { integer, leaf, repeated, time } from '../arguments.ts';
import { type CommonOptions, count, print, table } from '../output.ts';
import { UsageError } from '../usage.ts';

interface Filters extends CommonOptions {
  error?: string;
  since?: string;
  until?: string;
}

const SHOWN_TO_A_PERSON = 20;

const filtered = (command: Command): Command =>
  command
    .option('--error <text>', 'only those whose error holds this text')
    .option('--since <time>', 'only those that failed at or after this time', time)
    .option('--until <time>', 'only those that failed at or before this time', time);

const filtersOf = ({ error, since, until }: Filters): Record<string, string | undefined> => ({
  error,
  since,
  until,
});

const causes = (tally: Tally): string =>
  table(
    tally.causes.slice(0, SHOWN_TO_A_PERSON).map((each) => ({ count: each.count, cause: each.cause })),
    '',
  );

export function addDeadLetterCommands(program: Command): void {
  const dlq = program.command('dlq').description('Read, replay and discard dead letters');

  filtered(
    leaf(
      dlq,
      'list <group>',
      "List a group's dead letters, and count them by cause",
      'dlq list history',
      'dlq list history --error "no tenant" --json',
    ),
  )
    .option('--limit <count>', `default: ${SHOWN_TO_A_PERSON}, or all with --json`, integer(1))
    .action(async (group: string, options: Filters & { limit?: number }) => {
      const api = await Api.find(options);
      const query = filtersOf(options);
      const limit = options.limit ?? (options.json ? Infinity : SHOWN_TO_A_PERSON);
      const letters = await api.list<DeadLetter>(path`/v1/ops/groups/${group}/dead-letters`, query, limit);
      const tally = await api.call<Tally>('GET', path`/v1/ops/groups/${group}/causes`, { query });
      print(options, letters, () => {
        if (tally.count === 0) return 'No dead letters.';
        const rows = letters.map(({ id, failedAt, attempts, key, error }) => ({
          id,
          failed: failedAt,
          attempts,
          key,
          error: error.slice(0, 80),
        }));
        return `${table(rows)}\n\n${count(tally.count, 'dead letter')} in all:\n${causes(tally)}`;
      });
    });

  leaf(
    dlq,
    'show <group> <id>',
    'Show one dead letter with its decoded value',
    'dlq show history locations:3:1042:9f2c41d07a',
  ).action(async (group: string, id: string, options: CommonOptions) => {
    const api = await Api.find(options);
    const letter = await api.call('GET', path`/v1/ops/groups/${group}/dead-letters/${id}`);
    print(options, letter, () => JSON.stringify(letter, null, 2));
  });

  for (const [verb, done, description] of [
    ['replay', 'Replayed', 'Hand dead letters back to the group that failed'],
    ['discard', 'Discarded', 'Remove dead letters for good'],
  ] as const) {
    filtered(
      leaf(
        dlq,
        `${verb} <group> [ids...]`,
        description,
        `dlq ${verb} history --all --dry-run`,
        `dlq ${verb} history --error "no tenant"`,
      ),
    )
      .option('--id <id>', 'this one; may be repeated', repeated)
      .option('--all', 'all of them')
      .option('--dry-run', 'only count them')
      .action(
        async (
          group: string,
          named: string[],
          options: Filters & { id?: string[]; all?: boolean; dryRun?: boolean },
        ) => {
          const ids = [...named, ...(options.id ?? [])];
          const { all, dryRun, error, since, until } = options;
          if (!(all ?? error ?? since ?? until ?? ids[0]))
            throw new UsageError('Choose dead letters by id, or with --error, --since, --until or --all.');
          const body = { ...filtersOf(options), ids: ids.length > 0 ? ids : undefined, all, dryRun };
          const api = await Api.find(options);
          const tally = await api.call<Tally>('POST', path`/v1/ops/groups/${group}/${verb}`, { body });
          print(options, tally, () =>
            `${dryRun ? `Would ${verb}` : done} ${count(tally.count, 'dead letter')}.\n${causes(tally)}`.trim(),
          );
        },
      );
  }
}
