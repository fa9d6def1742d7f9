import { expect, test } from 'vitest';
import { openMongo } from '../../../../services/base/mongo.ts';
import { generalSettings, readSettings, storeSettings } from '../../../../services/base/settings.ts';
import { judgeClock, judgeDisk } from '../../../../services/cli/doctor/finding.ts';
import { judgeTopics } from '../../../../services/cli/doctor/topics.ts';

test.each([
  [0, 'ok'],
  [30_000, 'warning'],
  [-600_000, 'failed'],
])('a clock that is %i ms off is %s', async (ms, state) => {
  expect(await judgeClock(async () => Date.now() + ms)).toMatchObject({ state });
});

test.each([
  [50, 'ok'],
  [5, 'warning'],
  [0.1, 'failed'],
])('a disk of 100 GiB with %d free is %s', (free, state) => {
  expect(judgeDisk({ name: 'data', totalBytes: 100 * 2 ** 30, freeBytes: free * 2 ** 30 })).toMatchObject({
    state,
  });
});

test.each([
  [{}, 'ok', /3 replicas in sync/],
  [{ inSync: 2 }, 'warning', /out of sync/],
  [{ inSync: 1 }, 'failed', /Too few replicas/],
  [{ withoutLeader: 1 }, 'failed', /Too few replicas/],
  [{ minInSync: 1 }, 'warning', /One replica alone/],
  [{ replicas: 2, inSync: 2 }, 'warning', /Fewer replicas/],
])('on three brokers, a topic with %o is %s', (change, state, words) => {
  const sound = {
    partitions: 12,
    replicas: 3,
    inSync: 3,
    minInSync: 2,
    withoutLeader: 0,
    lackedSettings: {},
  };
  const found = [{ name: 'locations', partitions: 12, state: { ...sound, ...change } }];
  expect(judgeTopics(found, 3, true)).toMatchObject([{ state, detail: expect.stringMatching(words) }]);
});

test.each([
  'sec@ret@db',
  'sec/ret@db',
  'sec?ret@db',
  'sec#ret@db',
  'sec:ret@db',
  'sec%ret@db',
  'secret@',
  'secret',
  'secret@db:port',
])('mongodb://user:%s is refused without its password', (rest) => {
  const { MONGODB_URI } = storeSettings;
  const open = () =>
    openMongo(readSettings({ MONGODB_URI }, { MONGODB_URI: `mongodb://user:${rest}` }).MONGODB_URI);
  expect(open).toThrow(/^MONGODB_URI: (?!.*(sec|ret))/);
});

test('a URI cannot weaken writes or reads', () => {
  const { db } = openMongo('mongodb://db.example.com/fleet?w=1&readPreference=secondary');
  expect([db.databaseName, db.writeConcern.w, db.readPreference.mode]).toEqual([
    'fleet',
    'majority',
    'primary',
  ]);
});

test("a certificate's path is not taken for the certificate", () => {
  expect(() => readSettings(generalSettings, { KAFKA_TLS_CA: '/etc/ca.pem' })).toThrow(
    /KAFKA_TLS_CA: .*_FILE/,
  );
});
