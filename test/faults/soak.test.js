import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { median } from '../bench/measure.js';
import { audit } from '../support/company/audit.js';
import { openCompany } from '../support/company/company.js';
import { startOutside } from '../support/company/outside.js';
import { untilAtRest } from '../support/company/rest.js';
import { steadily } from '../support/company/steady.js';
import { startInstance } from '../support/instance.js';
import { withMongodb } from '../support/local-stores.js';
import { print } from '../support/print.js';
import { usageOf } from '../support/usage.js';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 30);
const TRUCKS = Number(process.env.SOAK_TRUCKS ?? 100_000);
const SIZE = { trucks: TRUCKS, dealers: 10_000, recipients: 20_000 };
const LEADS_PER_SECOND = 10;
const BROADCAST_EVERY_SECONDS = 300;
const SAMPLE_EVERY_MS = 10_000;

async function sample(instance, pids) {
  const groups = await instance.admin.all('/v1/ops/groups');
  const usage = Object.entries(pids).map(([name, pid]) => [name, usageOf(pid)]);
  return {
    at: Date.now(),
    lag: Math.max(...groups.map(({ lagSeconds }) => lagSeconds ?? 0)),
    ...Object.fromEntries(usage),
  };
}

/** Median lag and memory, and the share of a core, over some samples. */
function summary(samples, names) {
  const [first, last] = [samples[0], samples.at(-1)];
  const lags = samples.map(({ lag }) => lag);
  const row = { 'lag s': median(lags), 'most lag s': Math.max(...lags) };
  for (const name of names) {
    row[`${name} MB`] = median(samples.map((each) => each[name].megabytes));
    row[`${name} %`] = Math.round((1e5 * (last[name].seconds - first[name].seconds)) / (last.at - first.at));
  }
  return row;
}

async function printDisk({ dataDir, connection }) {
  const sizes = await withMongodb(connection.mongodbUri, async (db) => {
    await db.admin().command({ fsync: 1 });
    const sizeOf = async (collection) => {
      const [{ storageStats }] = await collection.aggregate([{ $collStats: { storageStats: {} } }]).toArray();
      const { count, size, totalSize } = storageStats;
      return { name: collection.collectionName, documents: count, bytes: size, onDisk: totalSize };
    };
    return Promise.all((await db.collections()).map(sizeOf));
  });
  print.table(sizes.filter(({ bytes }) => bytes > 1e5));
  print.log((await execa('du', ['-m', '-d', '1', dataDir])).stdout);
}

test(`${TRUCKS} trucks that report each minute leave memory and lag level`, async () => {
  const outside = await startOutside();
  // Half an hour is long enough for Java's optimising compiler, which the other tests switch off.
  const instance = await startInstance({ env: { ...outside.env, JAVA_TOOL_OPTIONS: '' } });
  onTestFinished(() => Promise.all([instance.remove(), outside.close()]));
  const company = await openCompany(instance, outside, SIZE);
  const pids = { kafka: instance.pidOf('kafka'), mongodb: instance.pidOf('mongodb') };
  for (const name of ['api', 'workers']) [pids[name]] = await instance.up.children(`milepost ${name}`);

  const traffic = steadily([
    [TRUCKS / 60, (n) => company.report([company.fixOf(n % TRUCKS, Date.now())])],
    [LEADS_PER_SECOND, () => company.lead()],
    [1, (n) => company.message(['inbox', 'email', 'push'], n % SIZE.recipients)],
    [1 / BROADCAST_EVERY_SECONDS, () => company.message(['inbox', 'sms'])],
  ]);
  onTestFinished(traffic.stop);
  const samples = [];
  for (; company.ledger.fixes.length < MINUTES * TRUCKS; await sleep(SAMPLE_EVERY_MS)) {
    samples.push(await sample(instance, pids));
    if (samples.length % 6 === 0)
      print.log(
        JSON.stringify({ ...summary(samples.slice(-7), Object.keys(pids)), open: traffic.unanswered() }),
      );
  }
  await traffic.stop();

  const third = Math.floor(samples.length / 3);
  const thirds = [0, 1, 2].map((n) => summary(samples.slice(n * third, (n + 1) * third), Object.keys(pids)));
  print.table(thirds);
  expect(await untilAtRest(instance, company)).toMatchObject({ waiting: 0, deadLetters: 0 });
  await printDisk(instance);
  const { results, faults } = await audit(company, outside);
  print.table(results, ['expected', 'lost', 'wrong', 'repeats']);
  print.log('Refused requests:', company.refused);
  expect(faults).toEqual([]);

  // The first third fills the caches. The stores' memory is bounded by their own settings.
  const [, middle, last] = thirds;
  for (const name of ['api MB', 'workers MB']) expect(last[name], name).toBeLessThan(1.15 * middle[name]);
  expect(last['lag s']).toBeLessThan(middle['lag s'] + 5);
}, 3_600_000);
