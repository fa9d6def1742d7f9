import { expect } from 'vitest';

export const CHANNELS = ['inbox', 'email', 'push', 'sms'];

/** A new tenant with so many recipients, each reachable by every channel, and short ways to send to them. */
export async function courierTenant(instance, size, fieldsOf = () => ({})) {
  const tenant = await instance.tenant();
  const { api, name } = tenant;
  const people = Array.from({ length: size }, (_none, index) => ({
    id: `p${index}`,
    name: `Person ${index}`,
    email: `p${index}@${name}.example`,
    phone: `+316${10_000_000 + index}`,
    push: [{ fcmToken: `${name}-${index}` }],
    ...fieldsOf(index),
  }));
  for (let start = 0; start < size; start += 10_000) {
    const { body } = await api.put('/v1/recipients', people.slice(start, start + 10_000));
    expect(body.rejected).toEqual([]);
  }
  const draft = (fields) => ({
    to: { all: true },
    subject: 'Gate',
    text: 'Hello {{ name }}',
    channels: ['email'],
    ...fields,
  });
  const status = async (id) => (await api.get(`/v1/messages/${id}`)).body;
  async function send(fields) {
    const { status, body } = await api.post('/v1/messages', draft(fields));
    expect(status, body.detail).toBe(202);
    return body.id;
  }
  async function done(id, timeout = 60_000) {
    await expect
      .poll(() => status(id), { timeout, interval: size > 1000 ? 500 : 50 })
      .toMatchObject({ state: 'done' });
    return (await status(id)).channels;
  }
  return {
    ...tenant,
    people,
    draft,
    status,
    send,
    done,
    deliver: async (fields) => done(await send(fields)),
    answers: async (id) => (await api.all(`/v1/messages/${id}/outcomes`)).map(({ answer }) => answer),
    mailIn: (smtp) => smtp.received.items.filter(({ to }) => to[0].endsWith(`@${name}.example`)),
  };
}

/** Quiet hours in UTC that hold now, and end on the last whole minute within `ms`. */
export function quietFor(ms) {
  const clock = (at) => new Date(at).toISOString().slice(11, 16);
  return { from: clock(Date.now() - 3_600_000), until: clock(Date.now() + ms) };
}

export const inMs = (ms) => new Date(Date.now() + ms).toISOString();
