import { expect, vi } from 'vitest';

/** Waits until nothing is under way: no lag, no retry, nothing parked, and no slot pending for the backend. */
export async function untilAtRest(instance, { api, backend }, timeout = 600_000) {
  const options = { timeout, interval: 500 };
  const settled = await vi.waitFor(async () => {
    const found = await instance.settled();
    expect(found.waiting).toBe(0);
    for (const { id } of await api.all('/v1/partners'))
      expect((await api.get(`/v1/partners/${id}`)).body.backlog).toBe(0);
    // The backlog may have just been published again.
    return instance.settled();
  }, options);
  if (!backend) return settled;
  await api.post('/v1/backend/sync');
  await vi.waitFor(async () => expect((await api.get('/v1/backend')).body.backlog).toBe(0), options);
  return settled;
}
