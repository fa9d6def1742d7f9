export * from './http/index.ts';

export type { Admin } from './admin/admin.ts';
export type { Cut, CutTopic, Stretch } from './admin/cut.ts';
export type { Selection } from './admin/failures.ts';
export type { Needs, PlannedTopic, TopicState } from './admin/inspector.ts';
export type { DeadLetter, GroupReport, ResetPlan, ResetRecord, Tally, TopicReport } from './admin/reports.ts';
export type { ResetRequest, ResetTarget } from './admin/reset-plan.ts';
export type { Flow, Settled } from './admin/settle.ts';
export { Survey, type Transplant } from './admin/transplant.ts';
export { type Client, connect, type ConnectOptions } from './client.ts';
export type { ReadEvent, ReadOptions } from './kafka/events.ts';
export type { SharedLog } from './kafka/log.ts';
export type { Disk, Operation } from './kafka/probes.ts';
export { showSettings } from './kafka/topic-settings.ts';
export type { KafkaProducer, KafkaProducerOptions } from './kafka/producer.ts';
export type { SchemaVersion } from './kafka/registry-client.ts';
export { isSideTopic } from './kafka/topics.ts';
export { Roster } from './roster.ts';
export { retryDelay } from './stage/backoff.ts';
export {
  type BatchContext,
  defineStage,
  type EventContext,
  type Received,
  type Stage,
  type StageGate,
} from './stage/define.ts';
export type { Envelope } from './stage/envelope.ts';
export type { RunningStage } from './stage/runner.ts';
