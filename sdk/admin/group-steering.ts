import { ConflictError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { deleteGroupId, describeMembership, type GroupMember } from '../kafka/groups.ts';
import { commitOffsets, committedOffsets, type Position, samePartition } from '../kafka/offsets.ts';
import { ASSIGNER } from '../kafka/member.ts';
import { check, codes } from '../kafka/protocol.ts';
import type { Control } from '../stage/control.ts';
import { pause } from '../waiting.ts';
import { groupIdOf } from './group-names.ts';

const HOLD_MS = 10_000;
const DRAIN_PATIENCE_MS = 45_000;

const named = (members: GroupMember[]): string =>
  members.map(({ clientId, host }) => `${clientId} on ${host}`).join(', ');

/** Takes a group's members out and lets them in again, across processes, through the control topic. */
export class GroupSteering {
  readonly #cluster: Cluster;
  readonly #control: Control;

  constructor(cluster: Cluster, control: Control) {
    this.#cluster = cluster;
    this.#control = control;
  }

  /** Resolves when every member has drained and left. The pause outlasts restarts. */
  async pause(name: string, by: string): Promise<void> {
    await this.whileEmpty(name, by, async (id) => {
      await this.#control.set('pause', name, { by, at: Date.now(), offsets: await this.offsetsOf(name, id) });
    });
  }

  async resume(name: string): Promise<void> {
    await this.#control.catchUp();
    const id = await groupIdOf(this.#cluster, this.#control, name);
    if (!this.#control.get('pause', name)) return;
    await this.moveOffsets(name, id, await this.offsetsOf(name, id));
    await this.#control.set('pause', name, undefined);
  }

  /** Removes the offsets of a group without members. Its waiting retries and dead letters stay. */
  async delete(name: string): Promise<void> {
    const id = await groupIdOf(this.#cluster, this.#control, name);
    const { state, members } = await describeMembership(this.#cluster, id);
    if (members.length > 0)
      throw new ConflictError(`Group ${name} has members (${named(members)}); stop them first.`);
    if (state !== 'Dead') await deleteGroupId(this.#cluster, id);
    if (this.#control.get('pause', name)) await this.#control.set('pause', name, undefined);
  }

  /** The committed offsets, and those that only a pause still remembers. */
  async offsetsOf(name: string, id: string): Promise<Position[]> {
    const committed = await committedOffsets(this.#cluster, id);
    const kept = this.#control.get('pause', name)?.offsets ?? [];
    return [...committed, ...kept.filter((each) => !committed.some(samePartition(each)))];
  }

  /** Kafka moves offsets only while a group is empty. */
  async moveOffsets(name: string, id: string, positions: Position[]): Promise<void> {
    if (positions.length === 0) return;
    await this.#cluster.retrying(async () => {
      const errorCode = await commitOffsets(this.#cluster, id, positions);
      if (errorCode === codes.unknownMember || errorCode === codes.rebalancing) {
        throw new ConflictError(`Group ${name} has a member that does not follow pauses; stop it first.`);
      }
      check({ errorCode }, `group ${name}`);
    });
    const paused = this.#control.get('pause', name);
    if (paused)
      await this.#control.set('pause', name, { ...paused, offsets: await this.offsetsOf(name, id) });
  }

  /** Holds the members out for the work. If this process dies, the hold runs out by itself. */
  async whileEmpty<Result>(name: string, by: string, work: (id: string) => Promise<Result>): Promise<Result> {
    await this.#control.catchUp();
    const id = await groupIdOf(this.#cluster, this.#control, name);
    const { members, protocol } = await describeMembership(this.#cluster, id);
    if (members.length > 0 && (id !== this.#cluster.named(name) || (protocol && protocol !== ASSIGNER))) {
      throw new ConflictError(
        `Group ${name} is run by another client; stop its members first: ${named(members)}.`,
      );
    }
    if (this.#control.get('hold', name))
      throw new ConflictError(`Another command is working on group ${name}.`);

    const hold = (): Promise<void> =>
      this.#control.set('hold', name, { by, at: Date.now(), until: Date.now() + HOLD_MS });
    const renewing = setInterval(() => void hold().catch(() => {}), HOLD_MS / 4);
    try {
      await hold();
      await this.#untilEmpty(name, id);
      return await work(id);
    } finally {
      clearInterval(renewing);
      await this.#control.set('hold', name, undefined);
    }
  }

  async #untilEmpty(name: string, id: string): Promise<void> {
    for (const deadline = Date.now() + DRAIN_PATIENCE_MS; ; await pause(25)) {
      const { members } = await describeMembership(this.#cluster, id);
      if (members.length === 0) return;
      if (Date.now() > deadline)
        throw new ConflictError(`Members of ${name} did not leave: ${named(members)}.`);
    }
  }
}
