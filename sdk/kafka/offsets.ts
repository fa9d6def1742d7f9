import type { Cluster } from './cluster.ts';
import { check, exchange } from './protocol.ts';

/** A place in a partition. The topic is named as in Kafka. */
export interface Position {
  topic: string;
  partition: number;
  offset: number;
  metadata?: string | null;
}

interface OffsetsAnswer {
  errorCode: number;
  responses: {
    topic: string;
    partitions: { partition: number; errorCode: number; offset: string; metadata?: string | null }[];
  }[];
}

/** The earliest offset, the end, or the first record at or after a time in milliseconds. */
export type Moment = 'earliest' | 'latest' | number;

const READ_COMMITTED = 1;

/** Each partition's offset at a moment, by partition. A time after the last record gives the end. */
export function offsetsAt(cluster: Cluster, topic: string, moment: Moment): Promise<number[]> {
  const timestamp = moment === 'earliest' ? -2 : moment === 'latest' ? -1 : Math.max(0, moment);
  return cluster.retrying(async () => {
    // Asked first, so that a record that arrives between the two questions is not passed over.
    const offsets = typeof moment === 'number' ? await offsetsAt(cluster, topic, 'latest') : [];
    const leaders = await cluster.leaders(topic);
    for (const leader of new Set(leaders)) {
      const partitions = [...leaders.keys()]
        .filter((partition) => leaders[partition] === leader)
        .map((partition) => ({ partition, timestamp }));
      const body = { isolationLevel: READ_COMMITTED, topics: [{ topic, partitions }] };
      const answer = await cluster.send<OffsetsAnswer>(leader, exchange('ListOffsets', body));
      for (const { partition, offset } of positionsIn(answer, `topic ${topic}`)) offsets[partition] = offset;
    }
    return offsets;
  });
}

export function committedOffsets(cluster: Cluster, groupId: string): Promise<Position[]> {
  return cluster.retrying(async () => {
    const answer = await cluster.sendToCoordinator<OffsetsAnswer>(
      groupId,
      exchange('OffsetFetch', { groupId, topics: [] }),
    );
    check(answer, `group ${groupId}`);
    return positionsIn(answer, `group ${groupId}`);
  });
}

/** Gives Kafka's first error code, or 0. Without a member, Kafka takes offsets only for an empty group. */
export async function commitOffsets(
  cluster: Cluster,
  groupId: string,
  positions: Position[],
  { memberId, generationId } = { memberId: '', generationId: -1 },
): Promise<number> {
  const topics = [...new Set(positions.map(({ topic }) => topic))].map((topic) => ({
    topic,
    partitions: positions.filter((position) => position.topic === topic),
  }));
  const body = { groupId, groupGenerationId: generationId, memberId, topics };
  const { responses } = await cluster.sendToCoordinator<OffsetsAnswer>(
    groupId,
    exchange('OffsetCommit', body),
  );
  return responses.flatMap(({ partitions }) => partitions).find(({ errorCode }) => errorCode)?.errorCode ?? 0;
}

export const samePartition =
  (one: Omit<Position, 'offset'>) =>
  (other: Omit<Position, 'offset'>): boolean =>
    one.topic === other.topic && one.partition === other.partition;

function positionsIn({ responses }: OffsetsAnswer, subject: string): Position[] {
  return responses.flatMap(({ topic, partitions }) =>
    partitions.flatMap((each) => {
      check(each, subject);
      const offset = Number(each.offset);
      return offset < 0 ? [] : [{ topic, partition: each.partition, offset, metadata: each.metadata }];
    }),
  );
}
