import { Webhook } from 'standardwebhooks';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { Reply } from '../../../services/base/http/reply.ts';
import { openMongo } from '../../../services/base/mongo.ts';
import { startBackend, storeAndConfirm } from '../../../services/demo/stand-ins/backend.ts';
import { backendsOf } from '../../../services/fleet/backend/backends.ts';
import { MANY_COPIES } from '../../../services/fleet/backend/backlog.ts';
import { copiesOf, windowEndsOf } from '../../../services/fleet/backend/copies.ts';
import { eraseBackendData } from '../../../services/fleet/backend/index.ts';
import { eventually, fixesIn, fixIn, tenantWithBackend } from '../../support/backend.js';
import { attach } from '../../support/instance.js';
import { asLines, modelWindows } from '../../support/window-model.js';

const instance = attach(inject('dataDir'));
const { mongo, db } = openMongo(instance.connection.mongodbUri);
afterAll(() => mongo.close());

const PATIENT = { intervalSeconds: 1, timeoutSeconds: 300 };

const keyOf = ({ headers }) => headers['idempotency-key'];
const sizes = (requests) => requests.map(({ locations }) => locations.length);
const refuse = (status, headers) => () => new Reply(status, 'not now', headers);
const kept = async (tenant) =>
  (await copiesOf(db).countDocuments({ tenant })) +
  (await windowEndsOf(db).countDocuments({ _id: { $regex: `^${tenant}/` } }));

/** A test whose tenant has a backend, and nothing to send yet. */
const synced = (name, settings, run) =>
  test(name, async ({ onTestFinished }) => {
    const tenant = await tenantWithBackend(instance, {}, onTestFinished);
    await tenant.set(settings);
    await tenant.drained();
    const sync = async (backlog) => {
      await tenant.reaches({ backlog });
      expect((await tenant.api.post('/v1/backend/sync')).status).toBe(202);
    };
    await run({ ...tenant, sync, onTestFinished });
  });

describe.concurrent('backend sync', () => {
  synced('sends a signed PATCH of the changed slots', { headers: { 'X-Key': 'k' } }, async (tenant) => {
    const last = fixIn('a"/é', 1, { second: 200, speed: 12.5, heading: 90, accuracy: 4 });
    await tenant.report(fixIn('a"/é', 1), last);
    await tenant.sync(1);
    await tenant.reaches({ state: 'idle', sent: 1, backlog: 0, headers: ['X-Key'], intervalSeconds: 300 });

    const [{ headers, body }] = tenant.requests;
    expect(headers['x-key']).toBe('k');
    expect(new Webhook(tenant.backend.secret).verify(body, headers)).toEqual({
      locations: [{ ...last, slot: '2024-01-01T00:05:00.000Z', at: '2024-01-01T00:08:20.000Z' }],
    });
    expect(JSON.stringify(await backendsOf(db).findOne({ _id: tenant.id }))).not.toMatch(/whsec_|X-Key/);
  });

  synced('a large backlog is counted whole, and a small one exactly again', {}, async (tenant) => {
    const counted = async () => (await backendsOf(db).findOne({ _id: tenant.id })).counted;
    const trucks = Array.from({ length: MANY_COPIES + 100 }, (_none, truck) => `t${truck}`);
    for (const slot of [1, 2]) {
      await tenant.report(trucks.map((truck) => fixIn(truck, slot)));
      await eventually(async () => expect(await counted()).toBe(slot * trucks.length));
      expect((await tenant.status()).backlog).toBe(slot * trucks.length);
    }
    await tenant.sync(2 * trucks.length);
    await tenant.reaches({ state: 'idle', sent: 2 * trucks.length });
    expect((await tenant.status()).backlog).toBe(0);
    await eventually(async () => expect(await counted()).toBeUndefined());
  });

  synced('a late older fix, or a repeated one, is not sent', {}, async (tenant) => {
    const newer = fixIn('a', 1, { second: 200 });
    await tenant.report(newer);
    await tenant.sync(1);
    await tenant.drained();
    await tenant.report(fixIn('a', 1), newer, fixIn('a', 0));
    await tenant.sync(1);
    await tenant.drained();
    expect(tenant.stored()).toEqual(asLines([newer, fixIn('a', 0)]));
    expect(sizes(tenant.requests)).toEqual([1, 1]);
  });

  synced('a batch goes again unchanged, and a change meanwhile goes later', {}, async (tenant) => {
    const { backend, requests } = tenant;
    backend.respond = refuse(500);
    await tenant.report(fixIn('a', 1), fixIn('b', 1));
    await tenant.sync(2);
    await tenant.reaches({ state: 'failing', backlog: 2, lastError: { status: 500, message: 'not now' } });
    const changes = [fixIn('a', 1, { second: 20 }), fixIn('a', 2)];
    await tenant.report(changes);
    await tenant.reaches({ backlog: 3 });
    await eventually(async () => expect((await tenant.status()).ageSeconds).toBeGreaterThan(0));
    backend.respond = storeAndConfirm;
    await tenant.drained();

    const repeats = requests.slice(0, -1);
    expect(repeats.length).toBeGreaterThan(1);
    expect(new Set(repeats.map((each) => keyOf(each) + each.body)).size).toBe(1);
    expect(keyOf(requests.at(-1))).not.toBe(keyOf(requests[0]));
    expect(tenant.stored()).toEqual(asLines([...changes, fixIn('b', 1)]));
    expect(await tenant.status()).toMatchObject({ failingSince: null, sent: 4 });
  });

  synced('batches shrink on 413, and the backlog drains in one run', { batchSize: 80 }, async (tenant) => {
    tenant.backend.respond = (request) =>
      (request.locations.length > 30 ? refuse(413) : storeAndConfirm)(request);
    await tenant.report(fixesIn('a', 0, 90));
    await tenant.sync(90);
    await tenant.reaches({ state: 'idle', backlog: 0, batchLimit: 20, lastError: null });
    expect(sizes(tenant.requests)).toEqual([80, 40, 20, 20, 20, 20, 10]);
    expect(tenant.stored()).toEqual(asLines(fixesIn('a', 0, 90)));
  });

  synced('Retry-After holds, also against "sync now"', {}, async (tenant) => {
    const { backend, requests } = tenant;
    backend.respond = refuse(429, { 'retry-after': '3' });
    await tenant.report(fixIn('a', 1));
    await tenant.sync(1);
    await tenant.reaches({ state: 'failing' });
    backend.respond = storeAndConfirm;
    await tenant.api.post('/v1/backend/sync');
    await tenant.drained();
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(3000);
  });

  synced('an open request holds up no other tenant, and no run overlaps it', PATIENT, async (slow) => {
    let answer;
    slow.backend.respond = (request) =>
      new Promise((resolve) => (answer = () => resolve(storeAndConfirm(request))));
    await slow.report(fixIn('a', 0));
    await eventually(() => expect(slow.requests).toHaveLength(1));
    await slow.report(fixIn('a', 1));
    await slow.api.delete('/v1/backend');
    await slow.set(PATIENT);

    const other = await tenantWithBackend(instance, {}, slow.onTestFinished);
    await other.set({ intervalSeconds: 1 });
    for (const slot of [0, 1, 2]) {
      await other.report(fixIn('b', slot));
      await other.reaches({ sent: slot + 1 });
    }
    expect(slow.requests).toHaveLength(1);
    slow.backend.respond = storeAndConfirm;
    answer();
    await eventually(() => expect(slow.stored()).toEqual(asLines(fixesIn('a', 0, 2))));
  });

  synced('pending slots stay within the window, and those that leave it are counted', {}, async (tenant) => {
    tenant.backend.respond = refuse(503);
    const fixes = fixesIn('a', 0, 1700);
    await tenant.report(fixes.slice(0, 5));
    await tenant.sync(5);
    await tenant.reaches({ state: 'failing' });
    await tenant.report(fixes.slice(5, 1450));
    await tenant.reaches({ backlog: 1440, dropped: 10 });
    await tenant.report(fixes.slice(1450));
    await tenant.reaches({ backlog: 1440, dropped: 260 });
    expect(await copiesOf(db).countDocuments({ tenant: tenant.id })).toBe(31);

    tenant.backend.respond = storeAndConfirm;
    // The first batch arrives after all.
    await tenant.reaches({ state: 'idle', backlog: 0, dropped: 255 });
    expect(tenant.stored()).toEqual(asLines([...fixes.slice(0, 5), ...modelWindows(fixes)]));
  });

  synced('a resend, and a new URL, get the whole windows', {}, async (tenant) => {
    const fixes = [...fixesIn('a', 0, 60), fixIn('b', 3)];
    await tenant.report(fixes);
    await tenant.sync(61);
    await tenant.drained();
    await tenant.set({ intervalSeconds: 600 });
    await tenant.reaches({ state: 'idle', sent: 61 });

    tenant.backend.rows.clear();
    expect((await tenant.api.post('/v1/backend/resend')).body.state).toBe('loading');
    await tenant.drained();
    expect(tenant.stored()).toEqual(asLines(fixes));

    const moved = await startBackend();
    await tenant.set({ url: moved.url, secret: moved.secret });
    await tenant.drained().finally(moved.close);
    expect(moved.rows).toEqual(tenant.backend.rows);
  });

  synced(
    "erases a truck's pending slots, also from the stored batch, and then a tenant's",
    {},
    async (tenant) => {
      tenant.backend.respond = refuse(429, { 'retry-after': '3600' });
      await tenant.report(fixIn('a', 1), fixIn('a0', 1));
      await tenant.sync(2);
      await tenant.reaches({ state: 'failing' });
      await eraseBackendData(db, tenant.id, 'a');
      expect(await backendsOf(db).findOne({ _id: tenant.id })).not.toHaveProperty('batch');
      tenant.backend.respond = storeAndConfirm;
      await backendsOf(db).updateOne({ _id: tenant.id }, { $unset: { notBefore: true } });
      await tenant.drained();
      expect(tenant.stored()).toEqual(asLines([fixIn('a0', 1)]));
      expect(await kept(tenant.id)).toBe(2);

      await eraseBackendData(db, tenant.id);
      expect(await kept(tenant.id)).toBe(0);
      expect((await tenant.api.get('/v1/backend')).status).toBe(404);
    },
  );

  test('a failing sync tells the tenant once', async ({ onTestFinished }) => {
    const tenant = await tenantWithBackend(instance, { email: 'ops@example.com' }, onTestFinished);
    tenant.backend.respond = refuse(503);
    await tenant.report(fixIn('a', 1));
    await tenant.set({ intervalSeconds: 1 });
    const subjects = async () => (await tenant.api.all('/v1/messages')).map(({ subject }) => subject);
    await eventually(async () => expect(await subjects()).toHaveLength(1));
    const { length } = tenant.requests;
    await eventually(() => expect(tenant.requests.length).toBeGreaterThan(length + 1));
    expect(await subjects()).toEqual(['Your backend is not taking positions']);
  });

  test('refuses bad settings, and keeps the secret', async ({ onTestFinished }) => {
    const { api, set, backend } = await tenantWithBackend(instance, {}, onTestFinished);
    for (const path of ['sync', 'resend']) expect((await api.post(`/v1/backend/${path}`)).status).toBe(404);
    for (const bad of [
      { url: 'ftp://127.0.0.1/' },
      { intervalSeconds: 0 },
      { batchSize: 10_001 },
      { secret: 'whsec_YQ==' },
      { secret: `whsec_${'!'.repeat(44)}` },
      { headers: { 'Idempotency-Key': 'mine' } },
    ]) {
      expect((await set(bad)).body.detail).toContain(Object.keys(bad)[0]);
    }
    const { secret } = (await api.put('/v1/backend', { url: backend.url })).body;
    expect(secret).toMatch(/^whsec_/);
    expect((await api.put('/v1/backend', { url: backend.url })).body.secret).toBe(secret);
    expect((await api.get('/v1/backend')).body).not.toHaveProperty('secret');
  });
});

test('a new backend gets the windows, also what history has yet to store; a reset sends nothing', async () => {
  const tenant = await tenantWithBackend(instance);
  const fixes = [...fixesIn('a', 0, 1500), fixIn('b', 7)];
  const unstored = [fixIn('b', 7, { second: 99 }), fixIn('c', 1)];
  await tenant.report(fixes);
  await instance.settled();
  await instance.admin.post('/v1/ops/groups/history/pause');
  try {
    await expect
      .poll(async () => (await instance.admin.get('/v1/ops/groups/history')).body.members)
      .toEqual([]);
    await tenant.report(unstored);
    await expect.poll(async () => (await instance.admin.get('/v1/ops/groups/backend-sync')).body.lag).toBe(0);
    expect(await kept(tenant.id)).toBe(0);
    await tenant.set();
    await tenant.drained();
  } finally {
    await instance.admin.post('/v1/ops/groups/history/resume');
  }
  expect(tenant.stored()).toEqual(asLines(modelWindows([...fixes, ...unstored])));

  const before = await tenant.status();
  await instance.json('groups', 'reset', 'backend-sync', '--shift-by', '-2000', '--execute');
  await instance.settled();
  expect(await tenant.status()).toEqual({ ...before, sent: 1442, dropped: 0 });
});

test('the command sets, shows and deletes a backend, whose slots then go', async () => {
  const tenant = await tenantWithBackend(instance);
  const named = ['--tenant', tenant.id];
  await tenant.report(fixIn('a', 1));
  const flags = ['--header', 'Authorization: Bearer a:b', '--interval', '60', ...named];
  expect(await instance.json('backend', 'set', tenant.backend.url, ...flags)).toMatchObject({
    headers: ['Authorization'],
    intervalSeconds: 60,
  });
  await tenant.reaches({ state: 'failing' });
  expect((await instance.cli('backend', 'status', ...named)).stdout).toMatch(
    /1 slot,[^]*401 wrong signature/,
  );
  await instance.json('backend', 'delete', ...named);
  await expect.poll(() => kept(tenant.id)).toBe(0);
  expect((await instance.cli('backend', 'sync', ...named)).stderr).toContain('There is no backend');
});
