import type { Cluster } from '../kafka/cluster.ts';
import { describeMembership } from '../kafka/groups.ts';
import { committedOffsets, type Position, samePartition } from '../kafka/offsets.ts';
import { readCommitNote } from '../stage/committer.ts';
import type { Control } from '../stage/control.ts';
import type { Backlogs } from './backlog.ts';
import { groupIdOf, groupIds, shortName } from './group-names.ts';
import { type Bounds, boundsNow, measure, secondsBehind, troubleIn } from './lag.ts';
import { rate, type Sample } from './rating.ts';
import type { GroupReport, PartitionReport } from './reports.ts';

const SAMPLE_EVERY_MS = 4000;
const SAMPLES_KEPT = 180;

export class GroupReports {
  readonly #cluster: Cluster;
  readonly #control: Control;
  readonly #backlogs: Backlogs;
  readonly #samples = new Map<string, Sample[]>();

  constructor(cluster: Cluster, control: Control, backlogs: Backlogs) {
    this.#cluster = cluster;
    this.#control = control;
    this.#backlogs = backlogs;
  }

  async list(): Promise<GroupReport[]> {
    const ids = await groupIds(this.#cluster, this.#control);
    const bounds = boundsNow(this.#cluster);
    return Promise.all([...ids].map(([name, id]) => this.#report(name, id, bounds)));
  }

  async describe(name: string): Promise<GroupReport> {
    return this.#report(name, await groupIdOf(this.#cluster, this.#control, name), boundsNow(this.#cluster));
  }

  /** Notes every group's lag, at little cost. Ratings need it done every few seconds. */
  async sample(): Promise<void> {
    const ids = await groupIds(this.#cluster, this.#control);
    const bounds = boundsNow(this.#cluster);
    for (const name of this.#samples.keys()) if (!ids.has(name)) this.#samples.delete(name);
    for (const [name, id] of ids)
      this.#note(name, await measure(await committedOffsets(this.#cluster, id), bounds));
  }

  async #report(name: string, id: string, bounds: Bounds): Promise<GroupReport> {
    const { state, members } = await describeMembership(this.#cluster, id);
    const pause = this.#control.get('pause', name);
    const committed = await committedOffsets(this.#cluster, id);
    const assigned = members.flatMap(({ assignment, id: member }) =>
      Object.entries(assignment).flatMap(([topic, each]) =>
        each.map((partition) => ({ topic, partition, member })),
      ),
    );
    const unstarted = assigned
      .filter((each) => !committed.some(samePartition(each)))
      .map((each) => ({ ...each, offset: 0 }));
    const positions: Position[] =
      committed.length + unstarted.length > 0 ? [...committed, ...unstarted] : (pause?.offsets ?? []);
    const partitions = await measure(positions, bounds);
    const samples = this.#note(name, partitions);
    const trouble = troubleIn(positions);
    const stage = positions.some(({ metadata }) => readCommitNote(metadata));
    const backlog = stage ? await this.#backlogs.of(name) : undefined;

    return {
      name,
      stage,
      state,
      ...rate({ members: members.length, paused: pause !== undefined, trouble, samples }),
      topics: [...new Set(positions.map(({ topic }) => shortName(this.#cluster, topic)))],
      lag: samples.at(-1)!.lag,
      lagSeconds: await secondsBehind(this.#cluster, partitions),
      waiting: backlog?.waiting.length ?? 0,
      deadLetters: backlog?.deadLetters.size ?? 0,
      members: members.map(({ assignment, ...member }) => member),
      partitions: partitions.map((each) => ({
        ...each,
        topic: shortName(this.#cluster, each.topic),
        member: assigned.find(samePartition(each))?.member,
      })),
      samples,
    };
  }

  #note(name: string, partitions: PartitionReport[]): Sample[] {
    const sum = (field: 'offset' | 'end' | 'lag'): number =>
      partitions.reduce((total, each) => total + each[field], 0);
    const earlier = this.#samples.get(name) ?? [];
    const samples = [
      ...earlier,
      { at: Date.now(), committed: sum('offset'), end: sum('end'), lag: sum('lag') },
    ];
    if (Date.now() - (earlier.at(-1)?.at ?? 0) >= SAMPLE_EVERY_MS)
      this.#samples.set(name, samples.slice(-SAMPLES_KEPT));
    return samples;
  }
}
