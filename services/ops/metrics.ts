import { Gauge } from 'prom-client';
import { endsWithin, type Flow, type GroupReport } from '../../sdk/index.ts';
import type { Platform } from '../base/job.ts';
import { checkStores } from './health.ts';

// The supervisor waits five seconds for a process's metrics.
const PATIENCE_MS = 2500;
// Anyone may ask for /metrics, and must not be able to keep the stores busy that way.
const FRESH_MS = 2000;

const GROUP_FIGURES = [
  ['lag', 'lag', 'Records behind the committed offsets, also without a member.'],
  ['lag_seconds', 'lagSeconds', 'Age of the oldest record that is not settled.'],
  ['members', 'members', 'Members of the group.'],
  ['waiting', 'waiting', 'Events on the retry topic.'],
  ['dead_letters', 'deadLetters', 'Dead letters that wait for an operator.'],
] as const;

type GroupFigures = Pick<GroupReport, 'name' | 'rating'> &
  Partial<Record<(typeof GROUP_FIGURES)[number][1], number>>;

/** Gives the newest value that `read` has found. A slow read goes on, and serves a later scrape. */
function latest<Value>(read: () => Promise<Value>): () => Promise<Value | undefined> {
  let value: Value | undefined;
  let reading: Promise<unknown> = Promise.resolve();
  let dueAt = 0;
  return async () => {
    if (performance.now() >= dueAt) {
      dueAt = Infinity;
      reading = read()
        .then((found) => (value = found))
        .catch(() => {})
        .finally(() => (dueAt = performance.now() + FRESH_MS));
    }
    await endsWithin(PATIENCE_MS, reading);
    return value;
  };
}

/** The built-in groups and users' stages. Other clients' names are not for a page that needs no key. */
async function readGroups({ client }: Platform, flow: Flow): Promise<GroupFigures[]> {
  const admin = await client.admin();
  const started = (await admin.groups.list()).filter(
    ({ name, stage, topics }) =>
      stage || (topics.length > 0 && flow.groups.some((each) => each.name === name)),
  );
  const unstarted = flow.groups.filter(({ name }) => !started.some((each) => each.name === name));
  const topics = unstarted.length > 0 ? await admin.topics() : [];
  return [
    ...started.map((group) => ({ ...group, members: group.members.length })),
    // Kafka knows nothing of a group that nobody has run yet, and all of its topics waits for it.
    ...unstarted.map(({ name, topics: sources }): GroupFigures => {
      const lag = topics.reduce((sum, each) => sum + (sources.includes(each.name) ? each.records : 0), 0);
      return { name, lag, members: 0, rating: lag > 0 ? 'STOP' : 'OK' };
    }),
  ];
}

/** Shows what is true of the whole instance, and what a worker that is gone cannot report. */
export function meterInstance(platform: Platform, flow: Flow): void {
  const { db, parking, metrics } = platform;

  function expose<Value>(
    name: string,
    help: string,
    labelNames: string[],
    read: () => Promise<Value | undefined>,
    show: (gauge: Gauge, value: Value) => void,
  ): void {
    new Gauge({
      name: `milepost_${name}`,
      help,
      labelNames,
      registers: [metrics],
      // Every API process reports the same thing, so they must not be summed.
      aggregator: 'max',
      async collect() {
        const value = await read();
        this.reset();
        if (value !== undefined) show(this, value);
      },
    });
  }

  const stores = latest(() => checkStores(platform));
  expose('store_up', 'Whether the store answers.', ['store'], stores, (gauge, found) => {
    for (const [store, { ok }] of Object.entries(found)) gauge.set({ store }, Number(ok));
  });

  const disk = latest(async () => (await db.stats()) as { fsUsedSize?: number; fsTotalSize?: number });
  expose('disk_used_ratio', "How full the store's disk is.", ['store'], disk, (gauge, stats) => {
    if (stats.fsTotalSize) gauge.set({ store: 'mongodb' }, stats.fsUsedSize! / stats.fsTotalSize);
  });

  const parked = latest(() => parking.total());
  expose('parked_events', 'Events that wait in MongoDB.', [], parked, (gauge, total) => gauge.set(total));

  let readAt = performance.now();
  const groups = latest(async () => {
    const found = await readGroups(platform, flow);
    readAt = performance.now();
    return found;
  });
  const age = (): Promise<number> => groups().then(() => (performance.now() - readAt) / 1000);
  expose('groups_age_seconds', 'Time since the groups were read.', [], age, (gauge, seconds) =>
    gauge.set(seconds),
  );
  for (const [name, field, help] of GROUP_FIGURES) {
    expose(`group_${name}`, help, ['group'], groups, (gauge, found) => {
      for (const group of found) gauge.set({ group: group.name }, group[field] ?? 0);
    });
  }
  expose('group_rating', "1 for the group's rating.", ['group', 'rating'], groups, (gauge, found) => {
    for (const { name, rating } of found) gauge.set({ group: name, rating }, 1);
  });
}
