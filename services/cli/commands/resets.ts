import type { Command } from 'commander';
import type { ResetPlan, ResetRecord } from '../../../sdk/index.ts';
import { Api, path } from '../api.ts';
import { anyInteger, leaf, repeated, time } from '../arguments.ts';
import { type CommonOptions, count, print, table } from '../output.ts';
import type { ResetFlags } from '../reset-flags.ts';

type Outcome = ResetPlan & { executed: boolean; id?: string };

function effectOf({ moves, reread, skipped, executed }: Outcome): string {
  const rows = moves.map(({ topic, partition, from, to, clampedFrom }) => ({
    topic,
    partition,
    from,
    to,
    note: clampedFrom === undefined ? '' : `clamped: ${clampedFrom} is outside the log`,
  }));
  const effect = `${count(reread, 'event')} ${executed ? 'will' : 'would'} be read again, and ${count(skipped, 'event')} skipped.`;
  return `${table(rows, 'The group has no offsets; name a topic with --topic.')}\n\n${effect}`;
}

function describe(outcome: Outcome): string {
  const undo = `Done. "milepost groups undo ${outcome.group}" takes it back.`;
  return `${effectOf(outcome)}\n${outcome.executed ? undo : 'This was a dry run; add --execute to do it.'}`;
}

export function addResetCommands(groups: Command): void {
  leaf(
    groups,
    'reset <group>',
    "Move a group's offsets, also while it runs; a dry run unless --execute",
    'groups reset history --to-earliest --execute',
    'groups reset history --topic locations:0,1 --to-datetime 2027-01-31T12:00:00Z',
    'groups reset history --by-duration PT2H --export > offsets.csv',
  )
    .option('--to-earliest', 'to the oldest event')
    .option('--to-latest', 'past the newest event')
    .option('--to-current', 'to where it is')
    .option('--to-offset <offset>', 'to this offset', anyInteger)
    .option('--to-datetime <time>', 'to the first event at or after a time, with its zone', time)
    .option('--by-duration <duration>', 'to this long ago, such as PT2H or P1DT12H')
    .option('--shift-by <count>', 'forward, or back if negative', anyInteger)
    .option('--from-file <file>', 'to the offsets in a CSV of topic,partition,offset')
    .option('--topic <topic[:partitions]>', 'only this topic or these partitions; may be repeated', repeated)
    .option('--all-topics', 'every topic that the group reads, which is the default')
    .option('--execute', 'do it')
    .option('--dry-run', 'only show it, which is the default')
    .option('--export', 'print the new offsets as CSV')
    .action(async (group: string, options: CommonOptions & ResetFlags & { export?: boolean }) => {
      const body = await (await import('../reset-flags.ts')).readResetFlags(options);
      const api = await Api.find(options);
      const outcome = await api.call<Outcome>('POST', path`/v1/ops/groups/${group}/reset`, { body });
      if (options.export) console.error(describe(outcome));
      const csv = ({ moves }: Outcome): string =>
        moves.map(({ kafkaTopic, partition, to }) => `${kafkaTopic},${partition},${to}`).join('\n');
      print(options, outcome, options.export ? csv : describe);
    });

  leaf(
    groups,
    'undo <group> [reset]',
    'Take back a reset, by default the last',
    'groups undo history',
    'groups undo history 3f9a01c2 --dry-run',
  )
    .option('--dry-run', 'only show it')
    .option('--execute', 'do it, which is the default')
    .action(async (group: string, id: string | undefined, options: CommonOptions & { dryRun?: boolean }) => {
      const body = { id, execute: !options.dryRun };
      const api = await Api.find(options);
      const outcome = await api.call<Outcome>('POST', path`/v1/ops/groups/${group}/undo`, { body });
      print(options, outcome, effectOf);
    });

  leaf(groups, 'resets <group>', "List a group's resets, newest first", 'groups resets history').action(
    async (group: string, options: CommonOptions) => {
      const api = await Api.find(options);
      print(options, await api.list<ResetRecord>(path`/v1/ops/groups/${group}/resets`), (records) =>
        table(
          records.map(({ id, at, by, reread, skipped, undoes }) => ({
            id,
            at,
            by,
            'read again': reread,
            skipped,
            undoes,
          })),
        ),
      );
    },
  );
}
