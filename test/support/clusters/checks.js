import { expect, onTestFinished } from 'vitest';
import { courierTenant } from '../courier.js';
import { startInstance } from '../instance.js';
import { leadsTenant } from '../leads.js';
import { startPartner } from '../partner.js';
import { milepost } from '../processes.js';
import { testFolder } from '../test-folder.js';

export const KEYS = {
  MILEPOST_ADMIN_KEY: 'an-admin-key-for-these-tests',
  MILEPOST_SECRET: 'a secret for the tests of clusters',
};
const SLOT_MS = 300_000;

/** An instance on stores that are there already, for this test. */
export async function instanceOn(env, args) {
  const instance = await startInstance({ args, env: { ...KEYS, MILEPOST_ALLOW_HOSTS: '127.0.0.1', ...env } });
  onTestFinished(() => instance.remove());
  return { ...instance, run: (names) => instance.run(names, KEYS) };
}

/** What `milepost run` says when it gives up. It must not start, and must not show a secret. */
export async function refusalOf(env, secrets) {
  const { exitCode, all } = await milepost(['run', 'api', 'workers', '--port', '0'], {
    env: { ...KEYS, ...env },
    all: true,
    timeout: 60_000,
  });
  expect(exitCode, all).toBe(1);
  for (const secret of secrets) expect(all).not.toContain(secret);
  return all;
}

/** The doctor's findings, with `failures` as one text. */
export async function doctorOn(env, args = []) {
  const { stdout, stderr, exitCode } = await milepost(['doctor', '--json', ...args], {
    env,
    cwd: testFolder(),
  });
  expect(stderr).toBe('');
  const { ok, findings } = JSON.parse(stdout);
  expect(exitCode).toBe(ok ? 0 : 1);
  const said = (wanted) =>
    findings
      .filter(({ state }) => state === wanted)
      .map(({ check, subject, detail, remedy }) => `${check} ${subject}: ${detail} ${remedy}`)
      .join('\n');
  const stateOf = (check, subject) =>
    findings.find((each) => each.check === check && each.subject === subject)?.state;
  return { stdout, findings, failures: said('failed'), warnings: said('warning'), stateOf };
}

/** Sends positions, a lead and a message, and expects each once, also after `meanwhile` and a replay. */
export async function expectJobsToWork(instance, meanwhile) {
  const leads = await leadsTenant(instance);
  const courier = await courierTenant(instance, 20);
  const partner = await startPartner();
  onTestFinished(partner.stop);
  await leads.create('/v1/partners', { name: 'crm', url: partner.url });
  const trucks = Array.from({ length: 20 }, (_none, index) => `t${10 + index}`);
  const times = Array.from({ length: 60 }, (_none, slot) =>
    new Date(Date.UTC(2026, 0, 1) + slot * SLOT_MS).toISOString(),
  );

  async function send(round, ats) {
    const fixes = trucks.flatMap((truck) => ats.map((at) => ({ truck, at, lat: 52, lon: 5 })));
    expect((await leads.api.post('/v1/locations', fixes)).body).toEqual({
      accepted: fixes.length,
      rejected: [],
    });
    await leads.store({ id: round, dealer: 'd1', name: 'buyer-17' });
    expect(await courier.deliver({ channels: ['inbox'] })).toMatchObject({ inbox: { sent: 20, failed: 0 } });
    await instance.settled();
  }
  await send('first', times.slice(0, 30));
  await meanwhile?.({ leads, courier });
  await send('second', times.slice(30));
  for (const group of ['history', 'lead-store'])
    await instance.json('groups', 'reset', group, '--to-earliest', '--execute');
  expect(await instance.settled()).toMatchObject({ waiting: 0, deadLetters: 0 });

  expect((await leads.api.all('/v1/trucks')).map(({ id }) => id)).toEqual(trucks);
  for (const truck of trucks) {
    const { points } = (await leads.api.get(`/v1/trucks/${truck}/history`)).body;
    expect(points.map(({ at }) => at)).toEqual(times);
  }
  expect(await leads.found()).toEqual(['second', 'first']);
  expect(partner.accepted.map(({ body }) => JSON.parse(body).externalId)).toEqual(['first', 'second']);
  return { leads, partner };
}
