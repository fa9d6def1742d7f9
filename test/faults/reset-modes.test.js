import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { findKafkaTools } from '../../dist/infra/java.js';
import { startInstance } from '../support/instance.js';
import { range, workbench } from '../support/stages.js';

test("each reset mode gives the offsets of Kafka's own tool", async () => {
  const instance = await startInstance();
  onTestFinished(() => instance.remove());
  const { group, kafkaTopic, send, run, report } = await workbench(instance, { partitions: 3 });
  await send(range(30));
  const stage = await run({ handle() {} });
  await expect.poll(report).toMatchObject({ lag: 0 });
  const between = new Date().toISOString();
  await stage.stop();
  await send(range(20));
  await send(range(20));

  const { kafkaBrokers, kafkaUsername, kafkaPassword } = instance.connection;
  const [settings, offsets] = ['tool.properties', 'offsets.csv'].map((name) => join(instance.dataDir, name));
  const login = `org.apache.kafka.common.security.plain.PlainLoginModule required username="${kafkaUsername}" password="${kafkaPassword}";`;
  await writeFile(
    settings,
    `security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=${login}\n`,
  );
  await writeFile(offsets, `${kafkaTopic},0,2\n${kafkaTopic},2,9999\n`);
  const { java, classpath } = await findKafkaTools(console.error);
  const tool = [
    [
      '-XX:TieredStopAtLevel=1',
      '-cp',
      classpath,
      'org.apache.kafka.tools.consumer.group.ConsumerGroupCommand',
    ],
    ['--bootstrap-server', String(kafkaBrokers), '--command-config', settings],
    ['--group', `milepost.${group}`, '--reset-offsets', '--dry-run', '--export'],
  ].flat();
  const rows = ({ stdout }) =>
    stdout
      .replaceAll('"', '')
      .split('\n')
      .filter((line) => line.startsWith(kafkaTopic))
      .sort();

  for (const mode of [
    ['--to-earliest'],
    ['--to-latest'],
    ['--to-current'],
    ['--to-offset', '22'],
    ['--shift-by', '-9'],
    ['--to-datetime', between],
    ['--by-duration', 'PT1H'],
    ['--from-file', offsets],
  ]) {
    const scope = mode[0] === '--from-file' ? [] : ['--all-topics'];
    const theirs = rows(await execa(java, [...tool, ...scope, ...mode]));
    expect(theirs.length).toBeGreaterThan(1);
    expect(rows(await instance.cli('groups', 'reset', group, '--export', ...mode)), mode[0]).toEqual(theirs);
  }
});
