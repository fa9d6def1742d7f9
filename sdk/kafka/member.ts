import protocol from 'kafkajs/src/consumer/assignerProtocol.js';
import { Cluster } from './cluster.ts';
import type { KafkaSettings } from './connection.ts';
import { commitOffsets, type Position } from './offsets.ts';
import { check, codes, exchange } from './protocol.ts';

/** The partitions that a member owns, by the topic's name in Kafka. */
export type Assignment = Record<string, number[]>;

/** `lost`: the group went on without this member, and others may own its partitions by now. */
export type Standing = 'stable' | 'rebalancing' | 'lost';

interface Joined {
  errorCode: number;
  generationId: number;
  leaderId: string;
  memberId: string;
  members: { memberId: string; memberMetadata: Buffer }[];
}

export const ASSIGNER = 'milepost';
export const SESSION_TIMEOUT_MS = 10_000;
const REBALANCE_TIMEOUT_MS = 60_000;

/** One member of a consumer group. Kafka's own tools see it as an ordinary consumer. */
export class Member {
  readonly #cluster: Cluster;
  readonly #groupId: string;
  readonly #topics: string[];
  #memberId = '';
  #generationId = -1;

  constructor(settings: KafkaSettings, groupId: string, topics: string[]) {
    this.#cluster = new Cluster(settings);
    this.#groupId = groupId;
    this.#topics = topics;
  }

  async join(): Promise<Assignment> {
    const memberMetadata = protocol.MemberMetadata.encode({
      version: 0,
      topics: this.#topics,
      userData: Buffer.alloc(0),
    });
    for (;;) {
      const joined = await this.#ask<Joined>('JoinGroup', {
        sessionTimeout: SESSION_TIMEOUT_MS,
        rebalanceTimeout: REBALANCE_TIMEOUT_MS,
        protocolType: 'consumer',
        groupProtocols: [{ name: ASSIGNER, metadata: memberMetadata }],
      });
      if (joined.memberId) this.#memberId = joined.memberId;
      if (joined.errorCode === codes.memberIdRequired || this.#standing(joined) !== 'stable') continue;

      this.#generationId = joined.generationId;
      const groupAssignment = joined.leaderId === joined.memberId ? await this.#assign(joined.members) : [];
      const synced = await this.#ask<{ errorCode: number; memberAssignment: Buffer }>('SyncGroup', {
        groupAssignment,
      });
      if (this.#standing(synced) === 'stable') {
        return protocol.MemberAssignment.decode(synced.memberAssignment)?.assignment ?? {};
      }
    }
  }

  async heartbeat(): Promise<Standing> {
    return this.#standing(await this.#ask('Heartbeat', {}, SESSION_TIMEOUT_MS / 2));
  }

  /** Kafka refuses a commit from an earlier generation, so it can never undo a new owner's. */
  async commit(positions: Position[]): Promise<Standing> {
    const member = { memberId: this.#memberId, generationId: this.#generationId };
    return this.#standing({
      errorCode: await commitOffsets(this.#cluster, this.#groupId, positions, member),
    });
  }

  /** Best effort: if Kafka does not hear of it, the session runs out. */
  async leave(): Promise<void> {
    if (this.#memberId) await this.#ask('LeaveGroup', {}, 2000).catch(() => {});
    this.#memberId = '';
  }

  close(): void {
    this.#cluster.close();
  }

  /** Partition p of every topic goes to the same member, who thereby owns retry partition p as well. */
  async #assign(members: Joined['members']): Promise<object[]> {
    const sorted = members.toSorted((one, other) => one.memberId.localeCompare(other.memberId));
    const wishes = sorted.map(
      ({ memberMetadata }) => protocol.MemberMetadata.decode(memberMetadata)?.topics ?? [],
    );
    const { topics } = await this.#cluster.describe([...new Set(wishes.flat())]);

    return sorted.map(({ memberId }, index) => {
      const assignment: Assignment = {};
      for (const topic of wishes[index]!) {
        assignment[topic] = [...(topics.get(topic) ?? []).keys()].filter(
          (each) => each % sorted.length === index,
        );
      }
      const userData = Buffer.alloc(0);
      return {
        memberId,
        memberAssignment: protocol.MemberAssignment.encode({ version: 0, assignment, userData }),
      };
    });
  }

  async #ask<Answer = { errorCode: number }>(
    api: 'JoinGroup' | 'SyncGroup' | 'Heartbeat' | 'LeaveGroup',
    body: object,
    timeoutMs = REBALANCE_TIMEOUT_MS + 5000,
  ): Promise<Answer> {
    const generationId = this.#generationId;
    const identity = {
      groupId: this.#groupId,
      memberId: this.#memberId,
      generationId,
      groupGenerationId: generationId,
    };
    try {
      return await this.#cluster.sendToCoordinator(
        this.#groupId,
        exchange(api, { ...identity, ...body }),
        timeoutMs,
      );
    } catch (error) {
      this.#cluster.forget();
      throw error;
    }
  }

  #standing(answer: { errorCode: number }): Standing {
    if (answer.errorCode === 0) return 'stable';
    if (answer.errorCode === codes.rebalancing) return 'rebalancing';
    if (answer.errorCode === codes.unknownMember) this.#memberId = '';
    else if (answer.errorCode !== codes.illegalGeneration) {
      this.#cluster.forget();
      check(answer, `group ${this.#groupId}`);
    }
    return 'lost';
  }
}
