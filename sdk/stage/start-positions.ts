import type { Cluster } from '../kafka/cluster.ts';
import type { Assignment } from '../kafka/member.ts';
import { committedOffsets, offsetsAt, type Position, samePartition } from '../kafka/offsets.ts';
import type { Stage } from './define.ts';

/** Where each owned partition goes on: at its committed offset, or where the stage says a new group starts. */
export async function startPositions(
  cluster: Cluster,
  stage: Stage,
  assignment: Assignment,
): Promise<Position[]> {
  const committed = await committedOffsets(cluster, cluster.named(stage.name));
  const positions: Position[] = [];

  for (const [topic, partitions] of Object.entries(assignment)) {
    // A partition that was added to a topic which the group reads already holds only new events.
    const known = committed.some((position) => position.topic === topic);
    const moment =
      stage.startAt instanceof Date ? stage.startAt.getTime() : known ? 'earliest' : stage.startAt;
    const starts = await offsetsAt(cluster, topic, moment);
    // A new group fixes every partition at once, or a second member would take the others for added ones.
    for (const partition of known ? partitions : starts.keys()) {
      const found = committed.find(samePartition({ topic, partition }));
      positions.push(found ?? { topic, partition, offset: starts[partition]! });
    }
  }
  return positions;
}
