import { expect } from 'vitest';
import { signIn, tokensIn } from './browser-session.js';
import { inMs, quietFor } from './courier.js';
import { leadsTenant, until } from './leads.js';
import { circleAt, MINUTE, northward } from './movement-model.js';

export const emailOf = (who) => `${who}@example.com`;

/**
 * A tenant with data in every job: for each name a truck, a recipient and a buyer that carry it, with dead letters
 * and parked events. A dealer has the first truck's id. `outside` has the servers, and a Kafka producer.
 */
export async function filledTenant(instance, names, outside) {
  const tenant = await leadsTenant(instance);
  const { api, create } = tenant;
  async function call(method, path, body, headers) {
    const answer = await api[method](path, body, headers);
    expect(answer.status, `${path}: ${answer.body.detail}`).toBeLessThan(300);
    return answer.body;
  }
  const trucks = names.map((name) => `truck-${name}`);
  const people = names.map((name, index) => ({
    id: `person-${name}`,
    name: `person-${name} by name`,
    email: emailOf(`person-${name}`),
    phone: `+3161000000${index}`,
  }));
  const everyone = { ids: people.map(({ id }) => id) };
  for (const { email } of people) outside.smtp.refusals.set(email, `550 5.1.1 ${email} is unknown`);

  await call('put', '/v1/recipients', [...people, { id: 'desk', email: emailOf('desk') }]);
  await call(
    'put',
    '/v1/trucks',
    trucks.map((id) => ({ id, name: `${id} by name` })),
  );
  await call('put', '/v1/dealers', [{ id: 'd1', email: emailOf('dealer') }]);
  await call('put', '/v1/ads', [{ id: 'a1', dealer: 'd1', make: 'Kia', model: 'EV6' }]);
  await call('post', '/v1/ad-stats', [{ dealer: 'd1', ad: 'a1', views: 7 }]);
  await call('put', '/v1/marketplace', outside.marketplace.settings);
  await call('put', '/v1/backend', { url: outside.backend.url, intervalSeconds: 3600 });
  await create('/v1/geofences', circleAt('Depot', 3));
  await create('/v1/alert-rules', {
    name: 'Desk',
    type: 'geofence',
    trucks,
    to: { ids: ['desk'] },
    channels: ['inbox', 'email', 'sms'],
  });
  await create('/v1/alert-rules', { name: 'Idle', type: 'speeding', overKmh: 250, to: everyone });
  const partners = [];
  for (const { url } of [outside.taking, outside.refusing, outside.taking])
    partners.push(
      (await create('/v1/partners', { name: 'CRM', url, events: ['lead', 'fleet.geofence'] })).id,
    );
  await call('post', `/v1/partners/${partners[2]}/pause`);

  await create('/v1/users', { email: emailOf(`user-${tenant.name}`), role: 'viewer' });
  const { url: link } = await call('post', '/v1/console-links', {});
  await signIn(instance.url, { token: tokensIn(link)[0] });

  const phones = {};
  for (const [index, name] of names.entries()) {
    const truck = trucks[index];
    phones[truck] = await call('post', `/v1/trucks/${truck}/phone`, undefined, { 'idempotency-key': truck });
    await fetch(`${instance.url}/v1/phones/osmand/${phones[truck].key}?lat=95&lon=4`);
    const fixes = northward(Date.now() - 30 * MINUTE, [0, 1, 2, 3, 3, 4, 6, 7]);
    const old = Array.from({ length: 600 }, (_none, step) => ({
      ...fixes[0],
      at: fixes[0].at - (step + 60) * MINUTE,
    }));
    await call(
      'post',
      '/v1/locations',
      [...old, ...fixes].map((fix) => ({ truck, ...fix, at: new Date(fix.at).toISOString() })),
    );
    await outside.kafka.send({
      topic: 'milepost.locations',
      messages: [{ key: `${tenant.id}/${truck}`, value: 'not Avro' }],
    });

    const buyer = { name: `buyer-${name}`, email: emailOf(`Buyer-${name}`), text: `buyer-${name} writes` };
    await tenant.store({ id: `${index}`, dealer: 'd1', ad: 'a1', ...buyer });
    await tenant.store({
      id: `${index}-phone`,
      dealer: 'd1',
      name: `caller-${name}`,
      phone: `06 2000 000${index}`,
    });
    await tenant.post({ fits: 'no mapping', contact: buyer.email });
    await call('post', '/v1/messages', {
      to: { email: people[index].email },
      subject: 'Direct',
      text: 'Hello',
      channels: ['email'],
    });
  }
  await tenant.store({ id: 'namesake', dealer: trucks[0], name: 'for the dealer' });

  const message = {
    to: everyone,
    subject: 'Gate',
    text: 'Hello {{ name }}',
    channels: ['inbox', 'email', 'sms'],
  };
  const sent = await call('post', '/v1/messages', message);
  await instance.settled();
  await call('patch', '/v1/courier', { quietHours: quietFor(3_600_000) });
  const scheduled = await call('post', '/v1/messages', { ...message, sendAt: inMs(3_600_000) });
  // The channels go by the preferences of a second ago.
  const quiet = await until(async () => {
    const { id } = await call('post', '/v1/messages', { ...message, channels: ['sms'] });
    await instance.settled();
    expect((await call('get', `/v1/messages/${id}`)).channels.sms.pending).toBe(people.length);
    return id;
  });

  // A body that fits only a later mapping.
  const other = await create('/v1/lead-sources', { name: 'other', secret: 'a secret for tests' });
  await tenant.post({ id: 'late', seller: 'd1' }, undefined, other);
  await instance.settled();
  await call('patch', `/v1/lead-sources/${other.id}`, { mapping: { dealer: 'seller' } });
  await instance.admin.post('/v1/ops/groups/lead-enrich/replay', { all: true });
  await until(async () => expect(await tenant.found()).toContain('late'));
  await instance.settled();
  return { ...tenant, call, phones, partners, messages: { sent: sent.id, scheduled: scheduled.id, quiet } };
}
