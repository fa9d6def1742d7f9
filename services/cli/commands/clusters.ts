import type { Command } from 'commander';
import { integer, leaf } from '../arguments.ts';
import { type CommonOptions, print, table } from '../output.ts';
import { UsageError } from '../usage.ts';

interface TopicsOptions extends CommonOptions {
  replicas: number;
  script?: string;
}

export function addClusterCommands(program: Command): void {
  leaf(
    program,
    'doctor',
    'Check connections, rights, topics, schemas, clocks, disks and providers, and say how to mend them',
    'doctor',
    'doctor --data /srv/milepost --json',
  ).action(async (options: CommonOptions) => (await import('../doctor/command.ts')).doctor(options));

  leaf(
    program,
    'topics',
    'Print the topics and ACLs to make beforehand, where Milepost may not create topics',
    'topics',
    'topics --script User:milepost > set-up.sh',
  )
    .option('--replicas <count>', 'the replication factor', integer(1, 32), 3)
    .option('--script <principal>', "print a shell script on Kafka's tools, with the ACLs for this principal")
    .action(printTopics);

  leaf(program, 'shard', 'Shard the large collections of a sharded MongoDB', 'shard').action(shard);
}

async function printTopics(options: TopicsOptions): Promise<void> {
  const { withoutServices } = await import('../without-services.ts');
  const { aclsFor, kafkaNeeds, setUpScript } = await import('../kafka-needs.ts');
  const { showSettings } = await import('../../../sdk/index.ts');
  const plan = await withoutServices(options, ({ platform: { client, settings }, jobs }) => ({
    topics: client.inspector.plan(kafkaNeeds(settings, jobs), options.replicas),
    acls: aclsFor(settings.KAFKA_PREFIX),
  }));
  print(options, plan, ({ topics, acls }) =>
    options.script
      ? setUpScript(topics, acls, options.script)
      : [
          table(
            topics.map(({ name, settings, ...rest }) => ({
              topic: name,
              ...rest,
              settings: showSettings(settings),
            })),
          ),
          table(
            acls.map(({ resource, prefix, operations, ...rest }) => ({
              'acl on': resource,
              prefix,
              operations: operations.join(', '),
              ...rest,
            })),
          ),
        ].join('\n\n'),
  );
}

async function shard(options: CommonOptions): Promise<void> {
  const { withoutServices } = await import('../without-services.ts');
  const { shardAll } = await import('../shard-keys.ts');
  const sharded = await withoutServices(options, ({ platform, absent }) => {
    if (absent.includes('MONGODB_URI')) throw new UsageError('Set MONGODB_URI to a mongos, or give --data.');
    return shardAll(platform.db);
  });
  print(options, sharded, (all) =>
    table(all.map(({ collection, key }) => ({ collection, 'shard key': Object.keys(key).join(', ') }))),
  );
}
