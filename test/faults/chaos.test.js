import { afterAll, beforeAll, expect, test } from 'vitest';
import { median, seeded } from '../bench/measure.js';
import { eventually, faultsOf } from '../support/chaos/faults.js';
import { startSite } from '../support/chaos/site.js';
import { audit } from '../support/company/audit.js';
import { openCompany } from '../support/company/company.js';
import { untilAtRest } from '../support/company/rest.js';
import { print } from '../support/print.js';
import { range } from '../support/stages.js';

const SEED = Number(process.env.CHAOS_SEED ?? 1);
const QUICK = Boolean(process.env.CHAOS_QUICK);
const EVENTS = QUICK ? 0 : 1_000_000;
const FAULTS = {
  none: 3,
  'SIGKILL of a worker': 8,
  'SIGKILL of an API': 8,
  'SIGKILL of a broker': 4,
  'SIGKILL of the primary': 5,
  'SIGKILL of all workers': 2,
  'SIGSTOP of a worker': 6,
  'SIGSTOP of an API': 4,
  'SIGSTOP of a broker': 4,
  'SIGSTOP of the primary': 5,
  'new leaders': 4,
  'a new primary': 10,
  'cut connections': 20,
  'rolling restart of the services': 2,
  'rolling restart of Kafka': 1,
  'rolling restart of MongoDB': 2,
  'a live reset': 15,
};
const SIZE = { trucks: 2500, dealers: 200, recipients: 200 };
const SLOT_MS = 300_000;
// Each fix has a slot of its own, so that no other can hide its loss.
const FIXES_PER_REPORT = 50;
const WAVE = { reports: 65, leads: 40, messages: 10 };
const CHANNELS = ['email', 'push', 'sms'];

const random = seeded(SEED);
const pick = (items) => items[Math.floor(random() * items.length)];
const shuffled = (items) =>
  items
    .map((item) => [random(), item])
    .sort(([one], [other]) => one - other)
    .map(([, item]) => item);

const stops = [];
let site;
beforeAll(async () => void (site = await startSite((stop) => stops.push(stop))), 600_000);
afterAll(async () => {
  for (const stop of stops.reverse()) await stop();
});

/** Strikes with each fault in turn while a company's traffic runs, and audits the company afterwards. */
async function runThrough(kinds) {
  const { instance, outside, urls } = site;
  const sync = { intervalSeconds: 20, timeoutSeconds: 10 };
  const company = await openCompany(instance, outside, { ...SIZE, urls, sync });
  const since = Date.now() - 1440 * SLOT_MS;
  let reports = 0;
  function report() {
    const [truck, round] = [reports % SIZE.trucks, Math.floor(reports++ / SIZE.trucks)];
    const times = range(FIXES_PER_REPORT).map((n) => since + (round * FIXES_PER_REPORT + n) * SLOT_MS);
    return company.report(times.map((at) => company.fixOf(truck, at)));
  }
  const message = (n) => company.message(['inbox', CHANNELS[n % CHANNELS.length]], n % SIZE.recipients);

  const bursts = [];
  /** Resolves when two waves are acknowledged and a third is on its way, so that every stage is busy. */
  async function burst() {
    const wave = () =>
      Promise.all([
        ...range(WAVE.reports).map(report),
        ...range(WAVE.leads).map(company.lead),
        ...range(WAVE.messages).map(() => message(Math.floor(random() * 600))),
      ]);
    await Promise.all([wave(), company.message(['inbox', 'sms'])]);
    await wave();
    bursts.push(wave());
  }

  const faults = faultsOf(site, pick);
  const recoveries = {};
  const acknowledged = () => Object.values(company.ledger).reduce((sum, { length }) => sum + length, 0);
  for (const kind of kinds(acknowledged)) {
    const { strike, mend } = await faults[kind]();
    await burst();
    await strike(burst);
    const struckAt = performance.now();
    try {
      await Promise.all([...bursts.splice(0), report(), company.lead(), message(0)]);
      await eventually(() => instance.settled());
      const seconds = Math.round((performance.now() - struckAt) / 100) / 10;
      (recoveries[kind] ??= []).push(seconds);
      print.log(`${new Date().toISOString()} ${kind}: ${seconds} s, at ${acknowledged()} events`);
    } finally {
      await mend?.();
    }
  }
  await Promise.all(bursts);
  const { deadLetters } = await untilAtRest(instance, company);
  return { ...(await audit(company, outside)), company, deadLetters, recoveries };
}

test(`nothing that was acknowledged is lost, through the faults of seed ${SEED}`, async () => {
  const deck = Object.entries(FAULTS).flatMap(([kind, count]) => Array(QUICK ? 1 : count).fill(kind));
  const { results, faults, company, deadLetters, recoveries } = await runThrough(function* (acknowledged) {
    yield* shuffled(deck);
    while (acknowledged() < EVENTS) yield pick(deck);
  });

  const { fixes, leads, messages } = company.ledger;
  print.log(`Acknowledged: ${fixes.length} positions, ${leads.length} leads, ${messages.length} messages.`);
  print.log('Requests that were sent again:', company.refused);
  print.table(results, ['expected', 'lost', 'wrong', 'repeats']);
  const rowOf = (seconds) => ({
    times: seconds.length,
    'median s': median(seconds),
    'most s': Math.max(...seconds),
  });
  print.table(Object.fromEntries(Object.keys(FAULTS).map((kind) => [kind, rowOf(recoveries[kind])])));
  expect(faults).toEqual([]);
  expect(deadLetters).toBe(0);
}, 3_600_000);

test('the same audit finds a loss when commits are moved before writes', async () => {
  for (const worker of site.workers) {
    await worker.stop();
    worker.preloads.push('commit-early.js');
    await worker.start();
  }
  const { results } = await runThrough(function* () {
    yield* ['none', 'SIGKILL of all workers'];
    // So that nothing is merely late: a worker that stops finishes what it has started.
    for (const worker of site.workers) worker.preloads.pop();
    yield 'rolling restart of the services';
  });
  print.table(results, ['expected', 'lost', 'wrong', 'repeats']);
  for (const kind of ['windows', 'leads', 'inboxes']) expect(results[kind].lost, kind).toBeGreaterThan(0);
});
