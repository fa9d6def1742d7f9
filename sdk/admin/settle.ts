import { ConflictError, OutageError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { describeMembership } from '../kafka/groups.ts';
import { committedOffsets, samePartition } from '../kafka/offsets.ts';
import type { Control } from '../stage/control.ts';
import { pause } from '../waiting.ts';
import type { Backlogs } from './backlog.ts';
import { type Bounds, boundsNow, troubleIn } from './lag.ts';

export interface Flow {
  /** Each group with the topics that it reads. */
  groups: { name: string; topics: string[] }[];
  /** The most stages that an event and what follows from it can pass through. */
  depth: number;
}

export interface Settled {
  waiting: number;
  deadLetters: number;
  groups: { name: string; waiting: number; deadLetters: number }[];
}

// Long enough for a crashed process to be started again.
const MEMBERLESS_PATIENCE_MS = 5000;

/** Waits until the events that are in Kafka now, and those that follow from them, are settled. */
export async function untilSettled(
  { cluster, control, backlogs }: { cluster: Cluster; control: Control; backlogs: Backlogs },
  flow: Flow,
  signal: AbortSignal,
): Promise<Settled> {
  async function catchUp(name: string, topics: string[], bounds: Bounds): Promise<void> {
    const id = cluster.named(name);
    // Replayed and requeued events that no member has tried yet.
    const untried = async (): Promise<string[]> =>
      (await backlogs.of(name)).waiting.filter(({ writer }) => !writer).map((each) => each.id);
    let requeued = new Set(await untried());

    for (let staffedAt = Date.now(); ;) {
      const committed = await committedOffsets(cluster, id);
      let lag = 0;
      for (const topic of topics.map((each) => cluster.named(each))) {
        const { starts, ends } = await bounds(topic);
        for (const [partition, end] of ends.entries()) {
          const offset = committed.find(samePartition({ topic, partition }))?.offset ?? 0;
          lag += Math.max(0, end - Math.max(offset, starts[partition]!));
        }
      }
      if (requeued.size > 0) requeued = new Set((await untried()).filter((each) => requeued.has(each)));
      lag += requeued.size;
      if (lag === 0) return;

      if (control.get('pause', name))
        throw new ConflictError(`Group ${name} is ${lag} behind and paused; resume it.`);
      if (control.get('hold', name) || (await describeMembership(cluster, id)).members.length > 0)
        staffedAt = Date.now();
      if (Date.now() - staffedAt > MEMBERLESS_PATIENCE_MS) {
        throw new ConflictError(
          `Group ${name} is ${lag} behind and has no member; start it with "milepost run ${name}".`,
        );
      }
      if (signal.aborted) {
        throw new OutageError(
          `The time is up, and group ${name} is still ${lag} behind. ${troubleIn(committed) ?? ''}`.trim(),
        );
      }
      await pause(50, signal);
    }
  }

  // Each round carries the events one stage further. A round without any change means that nothing follows.
  let seen = '';
  for (let round = 0; round < flow.depth; round++) {
    const bounds = boundsNow(cluster);
    const topics = [...new Set(flow.groups.flatMap((group) => group.topics))];
    const ends = JSON.stringify(await Promise.all(topics.map((topic) => bounds(cluster.named(topic)))));
    if (ends === seen) break;
    seen = ends;
    await Promise.all(flow.groups.map(({ name, topics }) => catchUp(name, topics, bounds)));
  }

  const groups = await Promise.all(
    flow.groups.map(async ({ name }) => {
      const { waiting, deadLetters } = await backlogs.of(name);
      return { name, waiting: waiting.length, deadLetters: deadLetters.size };
    }),
  );
  const sum = (field: 'waiting' | 'deadLetters'): number =>
    groups.reduce((total, group) => total + group[field], 0);
  return {
    waiting: sum('waiting'),
    deadLetters: sum('deadLetters'),
    groups: groups.filter((each) => each.waiting + each.deadLetters > 0),
  };
}
