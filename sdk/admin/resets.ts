import { randomUUID } from 'node:crypto';
import { ConflictError, NotFoundError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { SharedLog } from '../kafka/log.ts';
import { samePartition } from '../kafka/offsets.ts';
import { readCommitNote } from '../stage/committer.ts';
import type { Control } from '../stage/control.ts';
import { groupIdOf } from './group-names.ts';
import type { GroupSteering } from './group-steering.ts';
import type { ResetPlan, ResetRecord } from './reports.ts';
import { planReset, type ResetRequest } from './reset-plan.ts';

export const RESETS_LOG = { name: 'resets', retention: 'compact' } as const;

/** Moves a group's offsets, live, and keeps a record from which each move can be undone. */
export class Resets {
  readonly #cluster: Cluster;
  readonly #control: Control;
  readonly #steering: GroupSteering;
  readonly #records = new Map<string, ResetRecord>();
  #log!: SharedLog<ResetRecord>;

  private constructor(cluster: Cluster, control: Control, steering: GroupSteering) {
    this.#cluster = cluster;
    this.#control = control;
    this.#steering = steering;
  }

  static async open(cluster: Cluster, control: Control, steering: GroupSteering): Promise<Resets> {
    const resets = new Resets(cluster, control, steering);
    resets.#log = await SharedLog.open<ResetRecord>(cluster, RESETS_LOG, (id, record) => {
      if (record) resets.#records.set(id, record);
      else resets.#records.delete(id);
    });
    return resets;
  }

  /** What a reset would do now. It changes nothing. */
  async plan(group: string, request: ResetRequest): Promise<ResetPlan> {
    const id = await groupIdOf(this.#cluster, this.#control, group);
    return planReset(this.#cluster, group, await this.#steering.offsetsOf(group, id), request);
  }

  async execute(group: string, request: ResetRequest, by: string, undoes?: string): Promise<ResetRecord> {
    // A request that cannot work is refused before any member is disturbed.
    await this.plan(group, request);
    return this.#steering.whileEmpty(group, by, async (id) => {
      const current = await this.#steering.offsetsOf(group, id);
      const plan = await planReset(this.#cluster, group, current, request);
      const record = { id: randomUUID().slice(0, 8), by, at: new Date().toISOString(), undoes, ...plan };
      const positions = plan.moves.map(({ kafkaTopic: topic, partition, to }) => {
        const stage = readCommitNote(current.find(samePartition({ topic, partition }))?.metadata);
        return { topic, partition, offset: to, metadata: stage && JSON.stringify({ stage: true }) };
      });
      // Recorded first, so that no move is ever without its way back.
      await this.#log.append(record.id, record);
      await this.#steering.moveOffsets(group, id, positions).catch(async (error: unknown) => {
        if (error instanceof ConflictError) await this.#log.append(record.id, undefined);
        throw error;
      });
      return record;
    });
  }

  /** Newest first. */
  async history(group: string): Promise<ResetRecord[]> {
    await this.#log.catchUp();
    return [...this.#records.values()].filter((record) => record.group === group).reverse();
  }

  /** The request that takes a reset back: the given one, or the last that is not undone. */
  async undoing(group: string, id?: string): Promise<ResetRequest & { undoes: string }> {
    const records = await this.history(group);
    const undone = new Set(records.map(({ undoes }) => undoes));
    const record = records.find((each) => (id ? each.id === id : !each.undoes && !undone.has(each.id)));
    if (!record) throw new NotFoundError(`Group ${group} has no reset ${id ?? 'to undo'}.`);
    // A partition that had no offset goes to the earliest, which passes over nothing.
    const positions = record.moves.map(({ kafkaTopic: topic, partition, from }) => ({
      topic,
      partition,
      offset: from ?? 0,
    }));
    return { target: { to: 'positions', positions }, undoes: record.id };
  }

  close(): void {
    this.#log.close();
  }
}
