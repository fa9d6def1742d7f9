import kafkaErrors from 'kafkajs/src/protocol/error.js';
import api from 'kafkajs/src/protocol/requests/index.js';
import { AccessDeniedError, MilepostError, OutageError } from '../errors.ts';

// The newest versions that kafkajs speaks. Kafka 2.4 to 4.x accept them all.
const versions = {
  Produce: 7,
  Fetch: 11,
  ListOffsets: 3,
  Metadata: 6,
  OffsetCommit: 5,
  OffsetFetch: 4,
  GroupCoordinator: 2,
  JoinGroup: 5,
  Heartbeat: 3,
  LeaveGroup: 2,
  SyncGroup: 3,
  DescribeGroups: 2,
  ListGroups: 2,
  DeleteGroups: 1,
  CreateTopics: 3,
  CreatePartitions: 1,
  DescribeConfigs: 2,
  AlterConfigs: 1,
};

/** A request, and how to read its answer. */
export interface Exchange {
  request: object;
  response: object;
}

/** kafkajs would throw on the first error code in an answer; callers here read each code themselves. */
export function exchange(name: keyof typeof versions, body: object, overrides?: Partial<Exchange>): Exchange {
  const { request, response } = api.requests[name]!.protocol({ version: versions[name] })(body);
  return {
    request: { ...request, ...overrides?.request },
    response: { ...response, parse: (answer: unknown) => answer, ...overrides?.response },
  };
}

export const codes = {
  offsetOutOfRange: 1,
  unknownTopic: 3,
  invalidTopic: 17,
  illegalGeneration: 22,
  unknownMember: 25,
  rebalancing: 27,
  topicForbidden: 29,
  clusterForbidden: 31,
  topicExists: 36,
  invalidPartitions: 37,
  invalidReplicas: 38,
  policyViolation: 44,
  memberIdRequired: 79,
};

/** The error for a broker's code: an outage where Kafka says that it may pass. */
export function errorFor(code: number, subject: string): Error {
  const known = kafkaErrors.errorCodes.find((candidate) => candidate.code === code);
  const message = `Kafka refused ${subject}: ${known?.message ?? `error ${code}`}`;
  if (known?.type.endsWith('AUTHORIZATION_FAILED')) return new AccessDeniedError(message);
  // Code -1 is a fault inside the broker, such as a full disk.
  return known?.retriable || !known || code === -1 ? new OutageError(message) : new MilepostError(message);
}

export function check({ errorCode }: { errorCode: number }, subject: string): void {
  if (errorCode !== 0) throw errorFor(errorCode, subject);
}
