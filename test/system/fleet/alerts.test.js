import { expect, inject, onTestFinished, test } from 'vitest';
import { fleetTenant } from '../../support/fleet.js';
import { attach } from '../../support/instance.js';
import { circleAt, MINUTE, northward } from '../../support/movement-model.js';
import { startPartner } from '../../support/partner.js';
import { phoneOf } from '../../support/phone-apps.js';
import { range } from '../../support/stages.js';

const instance = attach(inject('dataDir'));
const toDesk = { to: { ids: ['desk'] }, channels: ['inbox'] };
const ago = (minutes) => Date.now() - minutes * MINUTE;

async function dispatch() {
  const tenant = await fleetTenant(instance);
  await tenant.api.put('/v1/recipients', [{ id: 'desk' }]);
  const inbox = async () =>
    (await tenant.api.all('/v1/recipients/desk/inbox')).map(({ subject }) => subject).sort();
  return { ...tenant, inbox };
}

test('alerts reach the courier and webhooks once, also after resets under new geofences and rules', async () => {
  const tenant = await dispatch();
  const partner = await startPartner();
  onTestFinished(partner.stop);
  await tenant.api.post('/v1/partners', { name: 'TMS', url: partner.url, events: ['fleet.geofence'] });
  const depot = await tenant.fence(circleAt('{{ Depot }}', 3));
  await tenant.rule({ type: 'geofence', ...toDesk });
  await tenant.rule({ type: 'speeding', overKmh: 100, ...toDesk });
  await tenant.rule({ type: 'speeding', overKmh: 10, trucks: ['b'], ...toDesk });
  await tenant.rule({ type: 'long-stop', afterSeconds: 300, ...toDesk });
  const since = new Date(Date.now() - 1000).toISOString();
  await tenant.drive('a', northward(ago(30), [0, 1, 2, 3, 3, 3, 3, 3, 3, 3, 4, 6, 7, 9, 10]));

  const told = [
    'a drove 120 km/h',
    'a entered {{ Depot }}',
    'a has stood still for 5 minutes in {{ Depot }}',
    'a left {{ Depot }} after 7 minutes',
  ];
  expect(await tenant.inbox()).toEqual(told);
  expect(partner.accepted.map(({ body }) => JSON.parse(body).type).sort()).toEqual([
    'geofence-enter',
    'geofence-leave',
  ]);
  const events = await tenant.events();
  expect(events.filter(({ type }) => type === 'speeding').map(({ alerts }) => alerts.length)).toEqual([1, 0]);

  await tenant.api.put(`/v1/geofences/${depot.id}`, circleAt('Moved', 6));
  await tenant.fence(circleAt('New', 1));
  await tenant.rule({ type: 'geofence', cooldownSeconds: 0, ...toDesk });
  await tenant.rule({ type: 'speeding', overKmh: 10, ...toDesk });
  const trips = await tenant.read('a', 'trips');
  for (const group of ['movement', 'fleet-alerts']) {
    const { reread } = await instance.json('groups', 'reset', group, '--to-datetime', since, '--execute');
    expect(reread).toBeGreaterThan(0);
  }
  await instance.settled();
  expect(await tenant.events()).toEqual(events);
  expect(await tenant.read('a', 'trips')).toEqual(trips);
  expect(await tenant.inbox()).toEqual(told);
  expect(partner.requests).toHaveLength(2);
});

test('fixes from a dead spot alert for up to six hours, also when the newest came first', async () => {
  const tenant = await dispatch();
  await tenant.fence(circleAt('Depot', 100));
  await tenant.rule({ type: 'geofence', on: ['enter'], cooldownSeconds: 0, ...toDesk });
  for (const [truck, minutes] of [
    ['late', 400],
    ['too late', 470],
  ]) {
    const fixes = northward(ago(minutes), range(400));
    await tenant.drive(truck, [...fixes.slice(0, 80), ...fixes.slice(120)]);
    await tenant.drive(truck, fixes);
  }
  expect(await tenant.inbox()).toEqual(['late entered Depot']);
  expect(await tenant.read('too late', 'visits')).toHaveLength(1);
});

test("a rule's SMS stop at its daily cap, and its other channels go on", async () => {
  const tenant = await dispatch();
  await tenant.fence(circleAt('Depot', 1));
  await tenant.rule({ type: 'geofence', on: ['enter'], ...toDesk, channels: ['inbox', 'sms'], smsPerDay: 3 });
  await Promise.all(range(8).map((truck) => tenant.send(`t${truck}`, northward(ago(5), [0, 1]))));
  await instance.settled();

  const alerts = (await tenant.events('?alerted=true')).flatMap((event) => event.alerts);
  const messages = await Promise.all(alerts.map(({ message }) => tenant.api.get(`/v1/messages/${message}`)));
  expect(messages.filter(({ body }) => body.channels.sms)).toHaveLength(3);
  expect(alerts.filter(({ smsCapped }) => smsCapped)).toHaveLength(5);
  expect(await tenant.inbox()).toHaveLength(8);
});

test('a silent truck is told of as offline, with its last position, unless it was so before the rule', async () => {
  const tenant = await dispatch();
  const rule = await tenant.rule({ type: 'speeding', overKmh: 100 });
  await tenant.drive('long gone', northward(Date.now(), [0]));
  const heardBy = Date.now();
  await expect.poll(() => Date.now() - heardBy).toBeGreaterThan(2000);
  await tenant.api.put(`/v1/alert-rules/${rule.id}`, {
    name: 'Rule',
    type: 'offline',
    afterSeconds: 2,
    ...toDesk,
  });
  onTestFinished(() => tenant.api.delete(`/v1/alert-rules/${rule.id}`));
  const report = (truck) => tenant.send(truck, northward(Date.now(), [0]));
  await report('silent');
  await expect.poll(tenant.inbox).toEqual(['silent has not reported for 2 seconds']);
  expect(await tenant.events('?truck=silent')).toMatchObject([{ type: 'offline', lat: 52, lon: 5 }]);
});

test("a parked phone's heartbeats keep its truck online, until they end", async () => {
  const tenant = await dispatch();
  const phone = phoneOf((await tenant.api.post('/v1/trucks/parked/phone')).body);
  const beat = () => phone['Traccar Client 10']({ at: Date.now() });
  await tenant.drive('parked', northward(Date.now(), [0]));
  const firstBeatAt = Date.now();
  await beat();
  await expect.poll(() => tenant.api.all('/v1/phones/refusals')).toHaveLength(1);
  const rule = await tenant.rule({ type: 'offline', afterSeconds: 4, ...toDesk });
  onTestFinished(() => tenant.api.delete(`/v1/alert-rules/${rule.id}`));
  await tenant.send('silent', northward(Date.now(), [0]));

  let beatAt;
  const whileBeating = async () => ((beatAt = Date.now()), await beat(), tenant.inbox());
  await expect.poll(whileBeating).toContain('silent has not reported for 4 seconds');
  const silentSince = async () =>
    (await tenant.events('?truck=parked')).map(({ at }) => Date.parse(at) - 4000);
  await expect.poll(async () => (await silentSince()).at(-1)).toBeGreaterThanOrEqual(beatAt);
  expect((await silentSince())[0]).toBeGreaterThanOrEqual(firstBeatAt);
});

test('a rule that could never work is refused', async () => {
  const { api } = await fleetTenant(instance);
  for (const [rule, reason] of [
    [{ type: 'geofence', geofences: ['geo_none'] }, 'geofences: there is none'],
    [{ type: 'speeding' }, 'overKmh'],
    [{ type: 'offline', to: { email: 'desk@example.com' }, channels: ['sms'] }, 'can only get email'],
  ]) {
    expect((await api.post('/v1/alert-rules', { name: 'Rule', ...rule })).body.detail).toContain(reason);
  }
});
