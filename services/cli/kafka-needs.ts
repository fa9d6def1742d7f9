import { type Needs, type Operation, type PlannedTopic, showSettings, topics } from '../../sdk/index.ts';
import type { Job } from '../base/job.ts';
import type { Settings } from '../base/settings.ts';
import { SCHEMAS_LOG } from '../registry/registry.ts';

export interface Acl {
  resource: 'topic' | 'group' | 'cluster';
  prefix?: string;
  operations: Operation[];
  for: string;
}

export const RIGHTS: Record<'topic' | 'group', Operation[]> = {
  topic: ['Read', 'Write', 'Describe', 'DescribeConfigs'],
  group: ['Read', 'Describe'],
};

export const kafkaNeeds = (settings: Settings, jobs: Job[]): Needs => ({
  topics: Object.values(topics),
  logs: settings.SCHEMA_REGISTRY_URL ? [] : [SCHEMAS_LOG],
  stages: jobs.flatMap((job) => job.stages ?? []),
});

export const aclsFor = (prefix: string): Acl[] => [
  { resource: 'topic', prefix, operations: RIGHTS.topic, for: 'running' },
  { resource: 'group', prefix, operations: RIGHTS.group, for: 'running' },
  { resource: 'group', prefix, operations: ['Delete'], for: 'milepost groups delete' },
  { resource: 'cluster', operations: ['Describe'], for: "the brokers' disks in milepost doctor" },
];

/** A shell script on Kafka's own tools. Its arguments, such as --bootstrap-server, go to each of them. */
export function setUpScript(planned: PlannedTopic[], acls: Acl[], principal: string): string {
  const quoted = `'${principal.replaceAll("'", "'\\''")}'`;
  return [
    '#!/bin/sh',
    'set -e',
    ...planned.map(({ name, partitions, replicas, settings }) =>
      [
        `kafka-topics.sh "$@" --create --if-not-exists --topic ${name}`,
        `--partitions ${partitions} --replication-factor ${replicas}`,
        `--config ${showSettings(settings).replaceAll(',', ' --config ')}`,
      ].join(' '),
    ),
    ...acls.map(({ resource, prefix, operations }) =>
      [
        `kafka-acls.sh "$@" --add --allow-principal ${quoted}`,
        prefix ? `--${resource} ${prefix} --resource-pattern-type prefixed` : `--${resource}`,
        ...operations.map((operation) => `--operation ${operation}`),
      ].join(' '),
    ),
  ].join('\n');
}
