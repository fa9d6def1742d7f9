// What the admin calls answer. The console shares these types, so nothing here may need Node's.
import type { Rating, Sample } from './rating.ts';

export interface TopicReport {
  name: string;
  partitions: number;
  /** Offsets in the log now, and ever written. */
  records: number;
  written: number;
}

export interface GroupReport {
  name: string;
  /** Whether it runs on the stage runtime, and so follows pauses and live resets. */
  stage: boolean;
  state: string;
  rating: Rating;
  cause?: string;
  topics: string[];
  /** In records, and as the age of the oldest one that is not settled. */
  lag: number;
  lagSeconds: number;
  waiting: number;
  deadLetters: number;
  members: { id: string; clientId: string; host: string }[];
  partitions: PartitionReport[];
  /** Recent lag, as far as this client has looked. */
  samples: Sample[];
}

export interface PartitionReport {
  topic: string;
  partition: number;
  offset: number;
  end: number;
  lag: number;
  member?: string;
  /** Records that retention removed before the group read them. */
  expired?: number;
}

export interface DeadLetter {
  id: string;
  topic: string;
  partition: number;
  offset: number;
  key: string | null;
  receivedAt: string;
  failedAt: string;
  attempts: number;
  error: string;
  headers: Record<string, string | null>;
  /** Null where the bytes cannot be decoded. */
  value: unknown;
  /** The original bytes, in base64. */
  bytes: string | null;
}

export interface Tally {
  count: number;
  causes: { cause: string; count: number }[];
}

export interface Move {
  topic: string;
  /** The topic's name in Kafka, which Kafka's own tools need. */
  kafkaTopic: string;
  partition: number;
  from: number | null;
  to: number;
  /** The offset that was asked for, where it lies outside the log. */
  clampedFrom?: number;
}

export interface ResetPlan {
  group: string;
  moves: Move[];
  /** Records that will be read again, and that will be passed over. */
  reread: number;
  skipped: number;
}

export interface ResetRecord extends ResetPlan {
  id: string;
  by: string;
  at: string;
  /** The reset that this one undid. */
  undoes?: string;
}
