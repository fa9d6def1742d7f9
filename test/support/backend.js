import { expect, onTestFinished, vi } from 'vitest';
import { startBackend } from '../../services/demo/stand-ins/backend.ts';
import { asLines } from './window-model.js';

const SLOT_MS = 300_000;

/** `expect.poll` loses track of tests that run at the same time. */
export const eventually = (check, options) =>
  vi.waitFor(check, { timeout: 60_000, interval: 100, ...options });

/** A fix in the nth slot of 2024. */
export const fixIn = (truck, slot, { second = 10, ...rest } = {}) => ({
  truck,
  at: Date.UTC(2024, 0) + slot * SLOT_MS + second * 1000,
  lat: 50 + slot / 1e4,
  lon: 4 + second / 1e3,
  ...rest,
});

export const fixesIn = (truck, from, to) =>
  Array.from({ length: to - from }, (_none, index) => fixIn(truck, from + index));

/** A tenant and its stand-in backend, which `set` points it at. The test fails if the stand-in saw a fault. */
export async function tenantWithBackend(instance, fields, finished = onTestFinished) {
  const tenant = await instance.tenant(fields);
  const backend = await startBackend();
  const { api } = tenant;
  finished(async () => {
    await api.delete('/v1/backend');
    await backend.close();
    expect(backend.faults).toEqual([]);
  });
  const status = async () => (await api.get('/v1/backend')).body;
  const reaches = (expected, options) =>
    eventually(async () => expect(await status()).toMatchObject(expected), options);

  return {
    ...tenant,
    backend,
    requests: backend.requests.items,
    status,
    reaches,
    drained: (options) => reaches({ state: 'idle', backlog: 0 }, options),
    set: (settings) => api.put('/v1/backend', { url: backend.url, secret: backend.secret, ...settings }),
    async report(...fixes) {
      const body = fixes.flat().map((fix) => ({ ...fix, at: new Date(fix.at).toISOString() }));
      expect((await api.post('/v1/locations', body)).body.accepted).toBe(body.length);
    },
    stored: () => asLines([...backend.rows.values()].map((row) => ({ ...row, at: Date.parse(row.at) }))),
  };
}
