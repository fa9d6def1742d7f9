import { Duration } from 'luxon';
import { openCsv } from '../base/files/csv-table.ts';
import { UsageError } from './usage.ts';

/** The flags of kafka-consumer-groups.sh. */
export interface ResetFlags {
  toEarliest?: boolean;
  toLatest?: boolean;
  toCurrent?: boolean;
  toOffset?: number;
  toDatetime?: string;
  byDuration?: string;
  shiftBy?: number;
  fromFile?: string;
  topic?: string[];
  allTopics?: boolean;
  execute?: boolean;
  dryRun?: boolean;
}

/** The body for the API's reset route. */
export async function readResetFlags(flags: ResetFlags): Promise<object> {
  const { toOffset, toDatetime, byDuration, shiftBy, fromFile } = flags;
  const targets = [
    flags.toEarliest && { to: 'earliest' },
    flags.toLatest && { to: 'latest' },
    flags.toCurrent && { to: 'current' },
    toOffset !== undefined && { to: 'offset', offset: toOffset },
    toDatetime !== undefined && { to: 'time', at: toDatetime },
    byDuration !== undefined && { to: 'time', at: timeAgo(byDuration) },
    shiftBy !== undefined && { to: 'shift', by: shiftBy },
    fromFile !== undefined && { to: 'positions', positions: await readOffsetsFile(fromFile) },
  ].filter(Boolean);
  if (targets.length !== 1) {
    throw new UsageError(
      'Give one of --to-earliest, --to-latest, --to-current, --to-offset, --to-datetime, --by-duration, --shift-by and --from-file.',
    );
  }
  if (flags.execute && flags.dryRun) throw new UsageError('Give --execute or --dry-run, not both.');
  if (flags.topic && (flags.allTopics || fromFile))
    throw new UsageError('--topic does not go with --all-topics or --from-file.');
  return { target: targets[0], topics: flags.topic?.map(readTopic), execute: flags.execute ?? false };
}

function timeAgo(text: string): string {
  const ms = Duration.fromISO(text).toMillis();
  // P1M is a month, and is nearly always meant as a minute.
  if (!(ms >= 0) || /^P[^T]*[YM]/.test(text))
    throw new UsageError(`--by-duration takes days and times, such as PT30M or P1DT12H, not "${text}".`);
  return new Date(Math.max(0, Date.now() - ms)).toISOString();
}

function readTopic(text: string): { topic: string; partitions?: number[] } {
  const [, topic, partitions] = /^([\w.-]+)(?::(\d+(?:,\d+)*))?$/.exec(text) ?? [];
  if (!topic) throw new UsageError(`--topic takes NAME or NAME:0,1,2, not "${text}".`);
  return { topic, partitions: partitions?.split(',').map(Number) };
}

async function readOffsetsFile(path: string): Promise<object[]> {
  const table = await openCsv(path, (cell) => /^(topic|partition|offset)$/i.test(cell.trim()));
  const names = table.header?.map((name) => name.trim().toLowerCase());
  const columns = names && ['topic', 'partition', 'offset'].map((name) => names.indexOf(name));
  const positions = new Map<string, { topic: string; partition: number; offset: number }>();

  for await (const { rows } of table.read()) {
    for (const { line, cells, problem } of rows) {
      const texts = cells.map((cell) => String(cell ?? '').trim());
      // Without a header they are the last three: for several groups, Kafka's tool puts the group first.
      const [topic = '', partition = '', offset = ''] =
        columns?.map((column) => texts[column]) ?? texts.filter(Boolean).slice(-3);
      if (problem || !topic || !/^\d+$/.test(partition) || !/^-?\d+$/.test(offset)) {
        throw new Error(
          `${path} line ${line}: ${problem ?? 'a row must be topic,partition,offset, with whole numbers'}.`,
        );
      }
      const place = `${topic}:${partition}`;
      if ((positions.get(place)?.offset ?? Number(offset)) !== Number(offset))
        throw new Error(`${path} line ${line}: ${place} has two offsets.`);
      positions.set(place, { topic, partition: Number(partition), offset: Number(offset) });
    }
  }
  if (positions.size === 0) throw new Error(`${path} holds no offsets.`);
  return [...positions.values()];
}
