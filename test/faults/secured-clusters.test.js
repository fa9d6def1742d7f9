import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import kafkajs from 'kafkajs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../infra/ports.ts';
import { connect, defineStage, defineTopic, topics } from '../../sdk/index.ts';
import { newAuthority } from '../support/clusters/certificates.js';
import { doctorOn, expectJobsToWork, instanceOn, refusalOf } from '../support/clusters/checks.js';
import { startKafkaCluster } from '../support/clusters/kafka.js';
import { startReplicaSet } from '../support/clusters/mongodb.js';
import { scratchFolder } from '../support/instance.js';
import { milepost } from '../support/processes.js';

const SESSION_MS = 4000;
const WRONG = 'not-the-password';

let dir, authority, stranger, kafka, mongodb;
beforeAll(async () => {
  dir = await scratchFolder();
  [authority, stranger] = [await newAuthority(dir), await newAuthority(dir, 'stranger')];
  mongodb = await startReplicaSet(dir, { authority });
  const settings = { 'connections.max.reauth.ms': SESSION_MS };
  kafka = await startKafkaCluster(dir, { authority, users: ['admin', 'limited'], settings });
});
afterAll(async () => {
  await Promise.all([kafka?.stop(), mongodb?.stop()]);
  await rm(dir, { recursive: true, force: true });
});

const asAdmin = () => ({ ...kafka.bySasl('admin', 'scram-sha-512'), ...mongodb.env });

function clientOf(options) {
  const client = connect(options);
  onTestFinished(() => client.close());
  return client;
}
const optionsFor = (kafkaUsername, kafkaMechanism) => ({
  kafkaBrokers: kafka.addresses('SASL'),
  kafkaTls: { ca: readFileSync(authority.ca) },
  kafkaUsername,
  kafkaPassword: kafka.password,
  kafkaMechanism,
  schemaRegistryUrl: 'http://unused.invalid',
});

test('the jobs run on TLS and SCRAM, and so do the SDK and further processes from connection.json', async () => {
  const instance = await instanceOn(asAdmin());
  await expectJobsToWork(instance);

  const more = await instance.run(['history']);
  onTestFinished(() => more.stop());
  const { id: tenant, api } = await instance.tenant();
  await clientOf(instance.connection)
    .producer()
    .send(topics.locations, { tenant, truck: '007', fixes: [{ at: Date.now(), lat: 52, lon: 5 }] });
  await expect.poll(() => api.all('/v1/trucks')).toMatchObject([{ id: '007' }]);

  const { failures, stateOf } = await doctorOn({}, ['--data', instance.dataDir]);
  expect(failures).toBe('');
  expect([stateOf('disk', 'kafka'), stateOf('clocks', 'kafka')]).not.toContain('skipped');
});

test.each(['plain', 'scram-sha-256', 'scram-sha-512'])(
  '%s signs in again as sessions end, and no request fails',
  async (mechanism) => {
    const client = clientOf(optionsFor('admin', mechanism));
    for (const end = Date.now() + 2.2 * SESSION_MS; Date.now() < end;)
      expect(await Promise.all([client.brokers(), client.brokers()])).toEqual([
        [kafka.addresses('SASL')],
        [kafka.addresses('SASL')],
      ]);
  },
);

test('with a client certificate, topics made beforehand, the printed ACLs and an outside registry', async () => {
  const other = await instanceOn({ ...asAdmin(), KAFKA_PREFIX: 'other.' }, ['--run', 'api']);
  const registryWith = (key) => other.connection.schemaRegistryUrl.replace('//', `//milepost:${key}@`);
  const env = {
    ...kafka.byCertificate(await authority.issue('fleet')),
    KAFKA_PREFIX: 'made.',
    MONGODB_URI: mongodb.uriOf('admin').replace('/milepost?', '/made?'),
    SCHEMA_REGISTRY_URL: registryWith(other.connection.adminKey),
  };
  expect((await doctorOn(env)).failures).toMatch(/No Write on made\.locations.*milepost topics/);

  const printed = async (...args) => (await milepost(['topics', '--replicas', '1', ...args], { env })).stdout;
  const script = (await printed('--script', 'User:fleet')).replaceAll("'", '').split('\n');
  const calls = (tool) =>
    script.filter((line) => line.startsWith(tool)).map((line) => line.split(' ').slice(2));
  for (const args of calls('kafka-acls.sh')) await kafka.tool('org.apache.kafka.tools.AclCommand', args);
  expect(await refusalOf(env, [])).toMatch(/Kafka lacks made\..*forbids creating it.*milepost topics/);
  expect((await doctorOn(env)).failures).toMatch(/^topics kafka: Missing.*may not create them[^\n]*$/);

  // A JVM for each topic would take minutes, so Kafka's tool makes only the last. The first is left without its settings.
  const [first, ...rest] = JSON.parse(await printed('--json')).topics;
  const entries = (settings) => Object.entries(settings).map(([name, value]) => ({ name, value }));
  const made = rest.slice(0, -1).map(({ name, partitions, settings }) => ({
    topic: name,
    numPartitions: partitions,
    configEntries: entries(settings),
  }));
  await kafka.tool('org.apache.kafka.tools.TopicCommand', calls('kafka-topics.sh').at(-1));
  await kafka.withAdmin((admin) =>
    admin.createTopics({ topics: [{ topic: first.name, numPartitions: 3 }, ...made], waitForLeaders: false }),
  );
  await expect
    .poll(async () => (await doctorOn(env)).failures)
    .toMatch(/made\.locations needs message.timestamp.type=LogAppendTime/);
  expect(await refusalOf(env, [])).toMatch(
    /made\.locations needs message.timestamp.type=LogAppendTime.*forbids/,
  );

  // Fewer partitions and fewer days than planned are the owner's choice.
  const configEntries = entries({ 'message.timestamp.type': 'LogAppendTime' });
  await kafka.withAdmin((admin) =>
    admin.alterConfigs({
      resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: first.name, configEntries }],
    }),
  );
  const wrongKey = { ...env, SCHEMA_REGISTRY_URL: registryWith(WRONG) };
  expect(await refusalOf(wrongKey, [WRONG])).toMatch(/schema registry at http:\S+ refused the credentials/);

  const instance = await instanceOn(env);
  await expectJobsToWork(instance);
  expect((await other.admin.get('/registry/subjects')).body).toContain('made.locations-value');
  const { failures, warnings } = await doctorOn({}, ['--data', instance.dataDir]);
  expect(failures).toBe('');
  expect(warnings).toMatch(/made\.locations needs retention.ms=\d+ and 12 partitions/);
});

test('a right that is taken away pauses a stage, and dead-letters nothing', async () => {
  const { connection } = await instanceOn({ ...asAdmin(), KAFKA_PREFIX: 'other.' }, ['--run', 'api']);
  const schema = { type: 'record', name: 'Note', fields: [{ name: 'id', type: 'string' }] };
  const [from, to] = ['own.in', 'out'].map((name) =>
    defineTopic({ name, schema, partitions: 1, key: ({ id }) => id }),
  );
  const admin = clientOf(connection);
  await admin.declare(from, to);
  const allow = (...args) =>
    kafka.tool('org.apache.kafka.tools.AclCommand', [
      '--add',
      '--allow-principal',
      'User:limited',
      '--resource-pattern-type',
      'prefixed',
      ...args,
    ]);
  await allow('--topic', 'other.own', '--topic', 'other.control', '--group', 'other.own');

  let calls = 0;
  const handle = (event, { emit }) => (calls++, emit(to, event));
  await clientOf({ ...connection, kafkaUsername: 'limited' }).run(
    defineStage({ name: 'own', from, attempts: 1, handle }),
  );
  await admin.producer().send(from, { id: 'note-1' });
  await expect.poll(() => calls).toBeGreaterThan(2);
  await allow('--topic', 'other.out');
  const { groups } = await admin.admin();
  await expect.poll(() => groups.describe('own')).toMatchObject({ lag: 0, deadLetters: 0 });
});

const mongodbWith = (from, to) => ({ MONGODB_URI: mongodb.env.MONGODB_URI.replace(from, to) });
const nobody = async () => `127.0.0.1:${await freePort()}`;

test.each([
  [
    'a wrong SCRAM password',
    () => ({ KAFKA_PASSWORD: WRONG }),
    /Kafka at \S+ refused the username or password/,
  ],
  [
    'a wrong PLAIN password',
    () => ({ KAFKA_PASSWORD: WRONG, KAFKA_MECHANISM: 'plain' }),
    /Kafka at \S+ refused the username or password/,
  ],
  [
    "a stranger's broker",
    () => ({ KAFKA_TLS_CA_FILE: stranger.ca }),
    /Kafka at \S+ has a certificate that is not trusted/,
  ],
  [
    'no client certificate',
    () => ({ KAFKA_BROKERS: kafka.addresses('CERT'), KAFKA_USERNAME: '', KAFKA_PASSWORD: '' }),
    /refused the client certificate, or needs one/,
  ],
  ['no TLS', () => ({ KAFKA_TLS_CA_FILE: '' }), /check the TLS and SASL settings/],
  ['no password', () => ({ KAFKA_USERNAME: '', KAFKA_PASSWORD: '' }), /check the TLS and SASL settings/],
  ['a password too many', () => ({ ...kafka.env, KAFKA_TLS_CA_FILE: '' }), /takes no username and password/],
  ['no Kafka', async () => ({ KAFKA_BROKERS: await nobody() }), /Kafka at \S+ is unavailable.*ECONNREFUSED/],
  [
    'a wrong MongoDB password',
    () => mongodbWith(mongodb.password, WRONG),
    /MongoDB refused the username or password/,
  ],
  [
    "a stranger's MongoDB",
    () => mongodbWith(encodeURIComponent(authority.ca), encodeURIComponent(stranger.ca)),
    /MongoDB's certificate is not trusted/,
  ],
  ['a MongoDB user who may only read', () => ({ MONGODB_URI: mongodb.uriOf('reader') }), /role readWrite/],
  [
    'no MongoDB',
    async () => mongodbWith(mongodb.members[0].address, await nobody()),
    /MongoDB is unavailable.*ECONNREFUSED/,
  ],
  [
    'no registry',
    async () => ({ SCHEMA_REGISTRY_URL: `http://user:${WRONG}@${await nobody()}` }),
    /schema registry at \S+ is unavailable.*ECONNREFUSED/,
  ],
])('a start and the doctor name %s, without the secret', async (_what, change, words) => {
  const env = { ...asAdmin(), ...(await change()) };
  const secrets = [WRONG, kafka.password, mongodb.password];
  const [refusal, { failures, stdout }] = await Promise.all([refusalOf(env, secrets), doctorOn(env)]);
  expect(refusal).toMatch(words);
  expect(failures).toMatch(words);
  for (const secret of secrets) expect(stdout).not.toContain(secret);
});
