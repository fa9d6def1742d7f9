import type { Member, Standing } from '../kafka/member.ts';
import type { Position } from '../kafka/offsets.ts';
import type { Ledger } from './ledger.ts';

/** Rides along with a stage's offsets, where operators' tools find it without another topic. */
export interface CommitNote {
  stage: true;
  /** Why the member is not getting on. */
  trouble?: string;
  /** Records that retention removed before they were read. */
  expired?: number;
}

export function readCommitNote(metadata?: string | null): CommitNote | undefined {
  return metadata?.startsWith('{"stage":true') ? (JSON.parse(metadata) as CommitNote) : undefined;
}

export interface Tracked {
  topic: string;
  partition: number;
  ledger: Ledger;
  expired?: number;
  committed?: Position;
}

const COMMIT_EVERY_MS = 50;
const RETRY_AFTER_MS = 500;
// Kafka takes 4,096 bytes with an offset.
const MAX_TROUBLE_LENGTH = 500;

/** Commits what is settled soon after it is, one request at a time. */
export class Committer {
  readonly partitions: Tracked[] = [];
  readonly #member: Member;
  readonly #trouble: () => string | undefined;
  readonly #onStanding: (standing: Standing) => void;
  #timer?: NodeJS.Timeout;
  #last: Promise<unknown> = Promise.resolve();
  #stopped = false;
  /** When something last changed that may need a commit. */
  busyAt = Date.now();

  constructor(member: Member, trouble: () => string | undefined, onStanding: (standing: Standing) => void) {
    this.#member = member;
    this.#trouble = trouble;
    this.#onStanding = onStanding;
  }

  soon(delayMs = COMMIT_EVERY_MS): void {
    if (this.#timer || this.#stopped) return;
    this.busyAt = Date.now();
    this.#timer = setTimeout(() => {
      void this.#last.then(() => {
        this.#timer = undefined;
        this.now().catch(() => this.soon(RETRY_AFTER_MS));
      });
    }, delayMs);
  }

  now(): Promise<void> {
    const commit = this.#last.then(() => this.#commit());
    this.#last = commit.catch(() => {});
    return commit;
  }

  // Never commit after a session's end: the member may have joined again, under a generation that Kafka accepts.
  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  async #commit(): Promise<void> {
    const trouble = this.#trouble()?.slice(0, MAX_TROUBLE_LENGTH);
    const changes = this.partitions.flatMap((tracked) => {
      const { topic, partition, ledger, expired, committed } = tracked;
      const metadata = JSON.stringify({ stage: true, trouble, expired } satisfies CommitNote);
      const position = { topic, partition, offset: ledger.position, metadata };
      return committed?.offset === position.offset && committed.metadata === metadata
        ? []
        : [{ tracked, position }];
    });
    if (changes.length === 0 || this.#stopped) return;

    const standing = await this.#member.commit(changes.map(({ position }) => position));
    if (standing !== 'stable') return this.#onStanding(standing);
    for (const { tracked, position } of changes) tracked.committed = position;
  }
}
