import { expect } from 'vitest';

/** A new tenant, with short ways to set up its geofences and rules, and to drive its trucks. */
export async function fleetTenant(instance, fields) {
  const tenant = await instance.tenant(fields);
  const { api } = tenant;
  async function create(path, body) {
    const answer = await api.post(path, body);
    expect(answer.status, answer.body.detail).toBe(201);
    return answer.body;
  }
  async function send(truck, fixes) {
    const positions = fixes.map((fix) => ({ truck, ...fix, at: new Date(fix.at).toISOString() }));
    expect((await api.post('/v1/locations', positions)).body).toEqual({
      accepted: fixes.length,
      rejected: [],
    });
  }
  return {
    ...tenant,
    send,
    fence: (body) => create('/v1/geofences', body),
    rule: (body) => create('/v1/alert-rules', { name: 'Rule', ...body }),
    drive: (truck, fixes) => send(truck, fixes).then(() => instance.settled()),
    read: (truck, what) => api.all(`/v1/trucks/${encodeURIComponent(truck)}/${what}`),
    /** Oldest first. */
    events: async (query = '') => (await api.all(`/v1/fleet-events${query}`)).reverse(),
  };
}
