import { expect, onTestFinished } from 'vitest';
import { startBackend } from '../../../services/demo/stand-ins/backend.ts';
import { seeded } from '../../bench/measure.js';
import { courierTenant } from '../courier.js';
import { SECRET, sign } from '../leads.js';
import { startPartner } from '../partner.js';
import { range } from '../stages.js';
import { poster } from './poster.js';

const degrees = (value) => Math.round(value * 1e7) / 1e7;

/**
 * A tenant that uses all three jobs, with a partner, and with a backend if `sync` has its settings. Whatever `report`, `lead` and
 * `message` get acknowledged is in its `ledger`.
 */
export async function openCompany(instance, outside, size) {
  const { trucks, dealers, recipients, urls = [instance.url], sync } = size;
  const tenant = await courierTenant(instance, recipients);
  const [partner, backend] = await Promise.all([startPartner(), startBackend()]);
  const { post, refused, close } = poster(urls);
  onTestFinished(() => Promise.all([close(), partner.stop(), backend.close()]));

  async function setUp(method, path, fields) {
    const { status, body } = await tenant.api[method](path, fields);
    expect(status, body.detail).toBeLessThan(300);
    return body;
  }
  const source = await setUp('post', '/v1/lead-sources', { name: 'market', secret: SECRET });
  await setUp('post', '/v1/partners', { name: 'crm', url: partner.url });
  if (sync) await setUp('put', '/v1/backend', { url: backend.url, secret: backend.secret, ...sync });
  for (const n of range(dealers))
    outside.market.ads.set(`a${n}`, { sellerId: `d${n}`, views: n, title: `Car ${n}` });
  await setUp('put', '/v1/marketplace', { ...outside.market.settings, requestsPerSecond: 2000 });

  const random = seeded(trucks);
  const places = range(trucks).map(() => ({ lat: 45 + random() * 10, lon: random() * 15 }));
  const ledger = { fixes: [], leads: [], messages: [] };
  const authorization = `Bearer ${tenant.key}`;
  let [leads, messages] = [0, 0];

  return {
    ...tenant,
    dealers,
    partner,
    backend: sync && backend,
    ledger,
    refused,
    /** Where the nth truck has got to at that time. */
    fixOf(n, at) {
      const place = places[n];
      for (const axis of ['lat', 'lon']) place[axis] = degrees(place[axis] + (random() - 0.5) * 0.02);
      return { truck: `truck-${n}`, at, ...place };
    },
    async report(fixes) {
      const body = JSON.stringify(fixes.map((fix) => ({ ...fix, at: new Date(fix.at).toISOString() })));
      const { accepted } = await post('/v1/locations', body, { authorization });
      if (accepted !== fixes.length) throw new Error(`Only ${accepted} of ${body} were accepted.`);
      ledger.fixes.push(...fixes);
    },
    async lead() {
      const n = leads++;
      const lead = { id: n, dealer: `d${n % dealers}`, ad: `a${n % dealers}`, name: `buyer-${n}` };
      const body = JSON.stringify(lead);
      await post(new URL(source.url).pathname, body, { 'x-signature': sign(body) });
      ledger.leads.push({ ...lead, title: `Car ${n % dealers}` });
    },
    /** To the nth recipient, or without one to all. Every channel shows the message's `mark`. */
    async message(channels, n) {
      const mark = `note-${messages++}`;
      const audience = n === undefined ? tenant.people : [tenant.people[n]];
      const to = n === undefined ? { all: true } : { ids: [audience[0].id] };
      const body = JSON.stringify({ to, channels, subject: mark, text: `${mark} of ${tenant.name}` });
      const { id } = await post('/v1/messages', body, { authorization, 'idempotency-key': mark });
      ledger.messages.push({ id, mark, channels, audience });
    },
  };
}
