import { rm } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { doctorOn, instanceOn } from '../support/clusters/checks.js';
import { startReplicaSet } from '../support/clusters/mongodb.js';
import { audit } from '../support/company/audit.js';
import { openCompany } from '../support/company/company.js';
import { startOutside } from '../support/company/outside.js';
import { untilAtRest } from '../support/company/rest.js';
import { steadily } from '../support/company/steady.js';
import { scratchFolder } from '../support/instance.js';
import { print } from '../support/print.js';

const MINUTES = Number(process.env.OUTAGE_MINUTES ?? 10);
const SIZE = { trucks: 10_000, dealers: 100, recipients: 100, sync: {} };
const REPORTS_PER_SECOND = 35;
const READERS = ['history', 'movement', 'lead-enrich', 'message-fanout'];

test(`with MongoDB down for ${MINUTES} minutes, intake goes on and all catches up`, async () => {
  const dir = await scratchFolder();
  const [mongodb, outside] = await Promise.all([startReplicaSet(dir), startOutside()]);
  onTestFinished(async () => {
    await Promise.all([mongodb.stop(), outside.close()]);
    await rm(dir, { recursive: true });
  });
  const instance = await instanceOn({ ...mongodb.env, ...outside.env });
  const company = await openCompany(instance, outside, SIZE);
  const { ledger } = company;
  const traffic = steadily([
    [REPORTS_PER_SECOND, (n) => company.report([company.fixOf(n % SIZE.trucks, Date.now())])],
    [5, () => company.lead()],
    [1, (n) => company.message(['inbox', 'email', 'push', 'sms'], n % SIZE.recipients)],
  ]);
  onTestFinished(traffic.stop);
  await expect.poll(() => company.partner.accepted.length).toBeGreaterThan(10);

  await mongodb.stop();
  const reports = ledger.fixes.length + MINUTES * 60 * REPORTS_PER_SECOND;
  async function expectOutageNamed() {
    const causes = async () =>
      Object.fromEntries((await instance.json('groups', 'list')).map(({ name, cause }) => [name, cause]));
    await expect
      .poll(causes, { interval: 1000 })
      .toMatchObject(Object.fromEntries(READERS.map((name) => [name, expect.stringMatching(/MongoDB/)])));
    expect((await doctorOn({}, ['--data', instance.dataDir])).failures).toMatch(
      /^connections mongodb: MongoDB is unavailable[^\n]*$/,
    );
  }
  await expectOutageNamed();
  await expect
    .poll(() => ledger.fixes.length, { timeout: (MINUTES + 1) * 60_000, interval: 1000 })
    .toBeGreaterThan(reports);
  await expectOutageNamed();
  print.log((await instance.cli('groups', 'list')).stdout);

  await mongodb.members[0].start();
  const backAt = Date.now();
  await traffic.stop();
  expect(await untilAtRest(instance, company)).toMatchObject({ waiting: 0, deadLetters: 0 });
  print.log(`All had caught up ${(Date.now() - backAt) / 1000} s after MongoDB's start.`);

  const { results, faults } = await audit(company, outside);
  print.table(results, ['expected', 'lost', 'wrong', 'repeats']);
  expect(faults).toEqual([]);
  expect(company.refused).toEqual({ 503: 0, unanswered: 0 });
}, 1_200_000);
