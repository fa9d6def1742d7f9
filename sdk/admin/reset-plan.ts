import { NotFoundError, PermanentError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { offsetsAt, type Position, samePartition } from '../kafka/offsets.ts';
import { shortName } from './group-names.ts';
import type { ResetPlan } from './reports.ts';

/** The modes of kafka-consumer-groups.sh. A time is in milliseconds. */
export type ResetTarget =
  | { to: 'earliest' | 'latest' | 'current' }
  | { to: 'offset'; offset: number }
  | { to: 'time'; at: number }
  | { to: 'shift'; by: number }
  | { to: 'positions'; positions: Position[] };

export interface ResetRequest {
  target: ResetTarget;
  /** By default, every topic for which the group has offsets. */
  topics?: { topic: string; partitions?: number[] }[];
}

export async function planReset(
  cluster: Cluster,
  group: string,
  current: Position[],
  request: ResetRequest,
): Promise<ResetPlan> {
  const { target } = request;
  const plan: ResetPlan = { group, moves: [], reread: 0, skipped: 0 };

  for (const [topic, chosen] of await scopeOf(cluster, current, request)) {
    const starts = await offsetsAt(cluster, topic, 'earliest');
    const ends = await offsetsAt(cluster, topic, 'latest');
    const atTime = target.to === 'time' ? await offsetsAt(cluster, topic, target.at) : [];
    const name = shortName(cluster, topic);

    for (const partition of [...new Set(chosen ?? ends.keys())].sort((one, other) => one - other)) {
      const [start, end] = [starts[partition], ends[partition]];
      if (start === undefined || end === undefined) {
        throw new NotFoundError(`Topic ${name} has partitions 0 to ${ends.length - 1}, not ${partition}.`);
      }
      const from = current.find(samePartition({ topic, partition }))?.offset;
      const asked = ((): number => {
        switch (target.to) {
          case 'earliest':
            return start;
          case 'latest':
            return end;
          case 'current':
            return from ?? end;
          case 'offset':
            return target.offset;
          case 'time':
            return atTime[partition]!;
          case 'positions':
            return target.positions.findLast(
              (each) => each.partition === partition && [topic, name].includes(each.topic),
            )!.offset;
          case 'shift':
            if (from === undefined)
              throw new PermanentError(`${group} has no offset to shift in ${name}:${partition}.`);
            return from + target.by;
        }
      })();

      const to = Math.min(end, Math.max(start, asked));
      plan.moves.push({
        topic: name,
        kafkaTopic: topic,
        partition,
        from: from ?? null,
        to,
        ...(to !== asked && { clampedFrom: asked }),
      });
      const position = Math.min(end, Math.max(start, from ?? start));
      plan.reread += Math.max(0, position - to);
      plan.skipped += Math.max(0, to - position);
    }
  }
  return plan;
}

/** The partitions to move, by the topic's name in Kafka; none listed means all. */
async function scopeOf(
  cluster: Cluster,
  current: Position[],
  { target, topics }: ResetRequest,
): Promise<Map<string, number[] | undefined>> {
  const single = ({ topic, partition }: Position): { topic: string; partitions: number[] } => ({
    topic,
    partitions: [partition],
  });
  const asked = target.to === 'positions' ? target.positions.map(single) : (topics ?? current.map(single));
  const names = [...new Set(asked.flatMap(({ topic }) => [cluster.named(topic), topic]))];
  const existing = names.length > 0 ? (await cluster.describe(names)).topics : new Map();

  const scope = new Map<string, number[] | undefined>();
  for (const { topic: name, partitions } of asked) {
    const topic = [cluster.named(name), name].find((candidate) => existing.has(candidate));
    if (!topic) throw new NotFoundError(`There is no topic ${name}.`);
    const earlier = scope.has(topic) ? scope.get(topic) : [];
    scope.set(topic, earlier && partitions && [...earlier, ...partitions]);
  }
  return scope;
}
