import { existsSync } from 'node:fs';
import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BSON } from 'mongodb';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, defineStage, defineTopic, PermanentError, RetryAfterError } from '../../sdk/index.ts';
import { openMongo } from '../../services/base/mongo.ts';
import { keepSnapshots } from '../../services/cli/backup/mongodb.ts';
import { registerUnderSameIds } from '../../services/cli/backup/schemas.ts';
import { startProviderStandIns } from '../../services/demo/stand-ins/providers.ts';
import { courierTenant } from '../support/courier.js';
import { furnishedTenant } from '../support/furnished-tenant.js';
import { apiOf, scratchFolder, startInstance } from '../support/instance.js';
import { until } from '../support/leads.js';
import { startPartner } from '../support/partner.js';
import { milepost } from '../support/processes.js';

const notes = defineTopic({
  name: 'notes',
  partitions: 1,
  schema: { type: 'record', name: 'Note', fields: ['id', 'about'].map((name) => ({ name, type: 'string' })) },
  key: ({ about }) => about,
});
const noteStage = (handle) => defineStage({ name: 'note-reader', from: notes, order: 'key', handle });
const note = (about, id) => ({ about, id });

let folder, file, env, standIns, partner, resting, first, second, tenant, crowd, client, taken;
let restingPartner, broadcast, pendingLead, before;
const handled = [];
const sentDuring = [];

const exportsOf = (api) =>
  Promise.all(
    [
      '/v1/export?format=csv&truck=truck-1',
      '/v1/reports/trips',
      '/v1/leads/export?externalId=lead-1',
      '/v1/dealers/dealer-1/stats.csv',
      '/v1/keys',
      '/v1/recipients',
    ].map(async (path) => {
      const { status, body } = await api.get(path);
      expect(status, path).toBe(200);
      return body;
    }),
  );
const deadLettersOf = (instance) => instance.json('dlq', 'list', 'note-reader');
const leadsAt = ({ requests }) =>
  requests
    .filter(({ body }) => body.includes('externalId'))
    .map(({ body }) => /"externalId":"(.*?)"/.exec(body)[1]);

async function onDatabase({ connection }, work) {
  const { mongo, db } = openMongo(connection.mongodbUri);
  return work(db).finally(() => mongo.close());
}
const layoutOf = (instance) =>
  onDatabase(instance, async (db) => {
    const layout = { oddities: await db.collection('oddities').findOne({}, { raw: true }) };
    for (const { name, options } of await db.listCollections().toArray()) {
      const indexes = await db.collection(name).indexes();
      if (name !== 'oddities')
        layout[name] = { options, indexes: indexes.sort((one, other) => one.name.localeCompare(other.name)) };
    }
    return layout;
  });

beforeAll(async () => {
  folder = await scratchFolder();
  file = join(folder, 'backup.gz');
  [standIns, partner, resting] = await Promise.all([startProviderStandIns(), startPartner(), startPartner()]);
  env = { ...standIns.env, MILEPOST_ALLOW_HOSTS: '127.0.0.1', MAIL_RATE: '100' };
  first = await startInstance({ dataDir: join(folder, 'first'), env });

  // Settled work, and a lead that is parked for a paused partner.
  tenant = await furnishedTenant(first, partner.url);
  restingPartner = await tenant.create('/v1/partners', { name: 'resting', url: resting.url });
  await tenant.api.post(`/v1/partners/${restingPartner.id}/pause`);
  await tenant.store({ id: 'parked', dealer: 'dealer-2' });
  await first.settled();
  const oddities = { whole: new BSON.Double(3), long: BSON.Long.fromNumber(3), bytes: Buffer.from([0, 255]) };
  await onDatabase(first, (db) => db.collection('oddities').insertOne(oddities));

  // A user's own topic and stage, with a dead letter, a retry, and an event that waits behind it.
  client = connect(first.connection);
  await client.declare(notes);
  const producer = client.producer();
  const stage = await client.run(
    noteStage(({ id }) => {
      if (id === 'dead') throw new PermanentError('never');
      if (id === 'stuck-1') throw new RetryAfterError('not yet', 2000);
    }),
  );
  await producer.sendAll(
    notes,
    Array.from({ length: 50 }, (_none, index) => note('a', `done-${index}`)),
  );
  await producer.sendAll(notes, [note('b', 'dead'), note('c', 'stuck-1'), note('c', 'stuck-2')]);
  await until(async () =>
    expect(await first.json('groups', 'describe', 'note-reader')).toMatchObject({
      lag: 0,
      waiting: 2,
      deadLetters: 1,
    }),
  );
  await stage.stop();
  await producer.send(notes, note('c', 'unread'));

  // Accepted and not handled: a fix that has no time but that of its receipt, one of a truck
  // that is then erased, and a lead.
  await Promise.all(['history', 'lead-enrich'].map((group) => first.json('groups', 'pause', group)));
  await tenant.api.post('/v1/locations', { truck: 'timeless', lat: 52, lon: 5 });
  await tenant.api.post('/v1/locations', { truck: 'erased', lat: 52, lon: 5 });
  const erasure = (await tenant.api.delete('/v1/trucks/erased')).body.id;
  await until(async () => expect((await tenant.api.get(`/v1/erasures/${erasure}`)).body.state).toBe('done'));
  pendingLead = (await tenant.post({ id: 'pending', dealer: 'dealer-2' })).body.id;
  before = {
    exports: await exportsOf(tenant.api),
    deadLetters: await deadLettersOf(first),
    layout: await layoutOf(first),
    schemas: (await first.admin.get('/v1/ops/schemas')).body,
  };
  before.receipts = [];
  for await (const events of client.read(notes)) before.receipts.push(...events);

  // The backup is taken in the middle of a broadcast, while positions keep coming.
  crowd = await courierTenant(first, 2000);
  broadcast = await crowd.send({ channels: ['email', 'inbox'] });
  await until(() => expect(crowd.mailIn(standIns.smtp).length).toBeGreaterThan(20));
  before.mailed = crowd.mailIn(standIns.smtp).map(({ to }) => to[0]);
  const backup = first.json('backup', file).then((result) => (taken = result));
  let over = false;
  backup.catch(() => {}).finally(() => (over = true));
  while (!over) {
    const truck = `busy-${sentDuring.length}`;
    expect((await crowd.api.post('/v1/locations', { truck, lat: 52, lon: 5 })).status).toBe(202);
    sentDuring.push({ truck, acknowledgedAt: Date.now() });
  }
  await backup;
});
afterAll(async () => {
  await client?.close();
  await Promise.all([first?.up.stop(), second?.up.stop()]);
  await standIns.close();
  for (const server of [partner, resting]) server.stop();
  await rm(folder, { recursive: true, force: true });
});

test('a backup is private, says what it holds, and lets the stages go on', async () => {
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(taken).toMatchObject({ deadLetters: 1, pausedGroups: ['history', 'lead-enrich'] });
  expect(taken.waiting).toBeGreaterThanOrEqual(2);
  const { stdout } = await milepost(['restore', file, '--check', '--json']);
  expect(taken).toMatchObject(JSON.parse(stdout));
  await tenant.api.post('/v1/messages', {
    to: { all: true },
    subject: 'After',
    text: 'x',
    channels: ['inbox'],
  });
  await until(async () => expect(await tenant.api.all('/v1/recipients/driver-1/inbox')).toHaveLength(2));
});

test('a backup refuses to replace a file, or to keep a secret that the instance does not use', async () => {
  expect((await first.cli('backup', file)).stderr).toContain('exists already');
  const other = { env: { MILEPOST_SECRET: 'x'.repeat(32) } };
  // A start that is refused must not make its secret the instance's.
  const start = await milepost(['run', 'history', '--data', first.dataDir], other);
  expect([start.exitCode, start.stderr]).toEqual([1, expect.stringContaining('MILEPOST_SECRET')]);
  const wrong = await milepost(['backup', join(folder, 'wrong.gz'), '--data', first.dataDir], other);
  expect([wrong.exitCode, wrong.stderr]).toEqual([1, expect.stringContaining('another MILEPOST_SECRET')]);
  expect((await readdir(folder)).sort()).toEqual(['backup.gz', 'first']);
});

test('a restore writes nothing from a file that is cut short, or over data', async () => {
  const [short, dataDir] = [join(folder, 'short.gz'), join(folder, 'never')];
  await writeFile(short, (await readFile(file)).subarray(0, -1));
  expect((await milepost(['restore', short, '--data', dataDir])).stderr).toContain('cut short or damaged');
  expect(existsSync(dataDir)).toBe(false);

  expect((await first.cli('restore', file)).stderr).toContain('holds an instance');
  const { kafkaBrokers, kafkaUsername, kafkaPassword, mongodbUri } = first.connection;
  const { secret } = JSON.parse(await readFile(join(first.dataDir, 'instance.json'), 'utf8'));
  const stores = {
    KAFKA_BROKERS: kafkaBrokers.join(),
    KAFKA_USERNAME: kafkaUsername,
    KAFKA_PASSWORD: kafkaPassword,
    MILEPOST_SECRET: secret,
  };
  const into = async (MONGODB_URI) =>
    (await milepost(['restore', file], { env: { ...stores, MONGODB_URI } })).stderr;
  expect(await into(mongodbUri)).toMatch(/has documents.*never writes over data/);
  expect(await into(mongodbUri.replace('/milepost?', '/empty?'))).toMatch(
    /has records.*never writes over data/,
  );
});

test('the restored instance has the same exports, keys, schemas, indexes and dead letters', async () => {
  await client.close();
  await first.up.stop();
  before.mailCount = crowd.mailIn(standIns.smtp).length;
  const dataDir = join(folder, 'second');
  const restored = await milepost(['restore', file, '--data', dataDir]);
  expect(restored.exitCode, restored.stderr).toBe(0);
  second = await startInstance({ dataDir, env: { ...env, MAIL_RATE: '1000' } });
  tenant.api = apiOf(second.url, tenant.key);

  expect(second.connection.adminKey).toBe(first.connection.adminKey);
  expect(await exportsOf(tenant.api)).toEqual(before.exports);
  expect(await deadLettersOf(second)).toEqual(before.deadLetters);
  expect((await second.admin.get('/v1/ops/schemas')).body).toEqual(before.schemas);
  expect(await layoutOf(second)).toMatchObject(before.layout);
});

test('paused groups stay paused, and then finish what was accepted, at its first time of receipt', async () => {
  expect(await second.json('groups', 'describe', 'lead-enrich')).toMatchObject({ lag: 1, members: [] });
  await Promise.all(['history', 'lead-enrich'].map((group) => second.json('groups', 'resume', group)));
  await second.settled();

  expect((await tenant.api.get(`/v1/leads/${pendingLead}`)).body.externalId).toBe('pending');
  expect((await tenant.api.get('/v1/trucks/erased')).status).toBe(404);
  const { last } = (await tenant.api.get('/v1/trucks/timeless')).body;
  expect(Date.parse(last.at)).toBeLessThan(Date.parse(taken.takenAt));

  const stored = new Set((await apiOf(second.url, crowd.key).all('/v1/trucks')).map(({ id }) => id));
  const promised = sentDuring.filter(({ acknowledgedAt }) => acknowledgedAt < Date.parse(taken.takenAt));
  expect(promised.length).toBeGreaterThan(0);
  expect(promised.filter(({ truck }) => !stored.has(truck))).toEqual([]);
});

test('the broadcast reaches everyone, and nothing that was sent before the backup is sent again', async () => {
  const api = apiOf(second.url, crowd.key);
  await until(async () =>
    expect((await api.get(`/v1/messages/${broadcast}`)).body).toMatchObject({
      state: 'done',
      channels: { email: { sent: 2000 }, inbox: { sent: 2000 } },
    }),
  );
  const mails = crowd.mailIn(standIns.smtp).map(({ to }) => to[0]);
  const later = new Set(mails.slice(before.mailCount));
  expect(new Set(mails).size).toBe(2000);
  expect(later.size).toBe(mails.length - before.mailCount);
  expect(later.size).toBeGreaterThan(0);
  expect(before.mailed.filter((address) => later.has(address))).toEqual([]);

  await tenant.api.post(`/v1/partners/${restingPartner.id}/resume`);
  await until(() => expect(leadsAt(resting).sort()).toEqual(['parked', 'pending']));
  expect(leadsAt(partner)).toEqual(['lead-1', 'parked', 'pending']);
  expect((await second.settled()).deadLetters).toBe(0);
});

test("a user's stage goes on with its retries in their key's order, also after a further restart", async () => {
  client = connect(second.connection);
  const waits = await client.run(
    noteStage(() => {
      throw new RetryAfterError('not yet', 2000);
    }),
  );
  await until(async () =>
    expect(await second.json('groups', 'describe', 'note-reader')).toMatchObject({ lag: 0, waiting: 3 }),
  );
  await waits.stop();

  await client.run(noteStage(({ id }, { received }) => void handled.push([id, received.receivedAt])));
  await until(() => expect(handled).toHaveLength(3));
  await second.json('dlq', 'replay', 'note-reader', '--all');
  await until(async () => expect(await deadLettersOf(second)).toEqual([]));
  const asReceived = (id) => [id, before.receipts.find(({ event }) => event.id === id).receivedAt];
  await until(() => expect(handled).toEqual(['stuck-1', 'stuck-2', 'unread', 'dead'].map(asReceived)));
});

test('an outside registry must give each schema the id that it had', async () => {
  await registerUnderSameIds(client, taken.schemas);
  const shifted = taken.schemas.map((each) => ({ ...each, id: each.id + 1 }));
  await expect(registerUnderSameIds(client, shifted)).rejects.toThrow("the backup's events need 2");
  await client.close();
});

test('a backup has MongoDB keep its snapshot for five minutes, and then no longer', async () => {
  await onDatabase(second, async (db) => {
    const kept = async () =>
      (await db.admin().command({ getParameter: 1, minSnapshotHistoryWindowInSeconds: 1 }))
        .minSnapshotHistoryWindowInSeconds;
    const setBack = await keepSnapshots(db);
    expect(await kept()).toBe(300);
    await setBack();
    expect(await kept()).toBe(5);
  });
});

test('a start refuses the stores of a restore that did not finish', async () => {
  await onDatabase(second, (db) => db.collection('instance').insertOne({ _id: 'restoring' }));
  await expect(second.run(['history'])).rejects.toThrow('has not finished');
});

test('a stopped instance is backed up too, with its settled events if asked', async () => {
  await second.up.stop();
  const whole = await first.json(
    'backup',
    join(folder, 'whole.gz'),
    '--all-events',
    '--snapshot-minutes',
    '10',
  );
  expect(whole.events).toBeGreaterThanOrEqual(2000 + 54 + sentDuring.length);
  expect(whole).toMatchObject({ deadLetters: 1, schemas: taken.schemas });
});
