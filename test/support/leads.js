import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { apiOf } from './instance.js';

export const SECRET = 'a secret for tests';

/** `expect.poll` works neither in hooks nor in concurrent tests, and `vi.waitFor` not in benchmarks. */
export async function until(check) {
  for (const deadline = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const sign = (raw, secret = SECRET) => createHmac('sha256', secret).update(raw).digest('hex');

/** A new tenant with one lead source, and short ways to post leads and to read them. */
export async function leadsTenant(instance, sourceFields) {
  const tenant = await instance.tenant();
  const { api } = tenant;
  async function create(path, fields) {
    const { status, body } = await api.post(path, fields);
    expect(status, body.detail).toBe(201);
    return body;
  }
  const source = await create('/v1/lead-sources', { name: 'market', secret: SECRET, ...sourceFields });

  function post(lead, headers, { url } = source) {
    const raw = typeof lead === 'string' || Buffer.isBuffer(lead) ? lead : JSON.stringify(lead);
    return apiOf(url).post('', raw, headers ?? { 'x-signature': sign(raw) });
  }
  const read = (id) =>
    until(async () => {
      const { status, body } = await api.get(`/v1/leads/${id}`);
      expect(status).toBe(200);
      return body;
    });
  return {
    ...tenant,
    source,
    create,
    post,
    read,
    /** Posts a lead, and gives it once it is stored. */
    async store(lead, headers) {
      const { status, body } = await post(lead, headers);
      expect(status, body.detail).toBe(202);
      return read(body.id);
    },
    found: async (query = '') => (await api.all(`/v1/leads?${query}`)).map(({ externalId }) => externalId),
    trail: async (id) => (await api.get(`/v1/leads/${id}/trail`)).body,
  };
}
