import { createHmac } from 'node:crypto';
import { callbackUrl } from '../../../services/courier/providers/sms/twilio-callbacks.ts';
import { perform, requestsOf } from '../../support/every-read.js';
import { idOf } from '../../support/grown-tenant.js';
import { sign } from '../../support/leads.js';
import { until } from '../measure.js';
import { longFile } from './long-file.js';
import { spareGroup } from './spare-group.js';

const IDLE_GROUP = '/v1/ops/groups/sms';

/** What a route needs beyond the request that the access tests make. */
async function particulars({ instance, tenant, env, size }) {
  const { id: tenantId, ids, api } = tenant;
  const { key: phoneKey } = (await api.post(`/v1/trucks/${ids.trucks}/phone`)).body;
  const lead = JSON.stringify({ id: 'one-more', dealer: ids.dealers });
  const recipient = { _id: `${tenantId}/${ids.recipients}` };
  const report = callbackUrl(instance.url, { tenant: tenantId, message: ids.messages, recipient });
  const signature = createHmac('sha1', env.TWILIO_AUTH_TOKEN).update(`${report}MessageStatusdelivered`);
  const ofIdleGroup = (verb, body) => ({ path: `${IDLE_GROUP}/${verb}`, body });
  return {
    'POST /v1/locations/import': { query: {}, body: longFile(size, 'uploaded') },
    'POST /v1/phones/traccar/{key}': { path: `/v1/phones/traccar/${phoneKey}` },
    'GET /v1/phones/osmand/{key}': { path: `/v1/phones/osmand/${phoneKey}` },
    'POST /v1/phones/owntracks': { key: phoneKey },
    'POST /v1/phones/overland': { key: phoneKey },
    'POST /v1/lead-sources/{id}/leads': { body: lead, headers: { 'x-signature': sign(lead) } },
    'POST /v1/sms-reports/twilio/{letter}': {
      path: new URL(report).pathname,
      body: 'MessageStatus=delivered',
      headers: { 'x-twilio-signature': signature.digest('base64') },
    },
    'POST /v1/tenants': { body: { name: 'short-lived' } },
    'DELETE /v1/tenants/{id}': { path: '/v1/tenants/short-lived' },
    'POST /v1/session': { body: { key: tenant.key } },
    'POST /v1/sign-in-links': { body: { email: 'changed@example.com' } },
    'POST /v1/console-links': { body: {} },
    'POST /v1/erasures': { body: { buyer: `${idOf('buyer', 3)}@example.com` } },
    'POST /v1/ops/wait': { body: {} },
    'POST /v1/ops/rebuild/history': { body: { tenant: tenant.neighbour.id } },
    'POST /v1/ops/groups/{group}/pause': ofIdleGroup('pause'),
    'POST /v1/ops/groups/{group}/resume': ofIdleGroup('resume'),
    'POST /v1/ops/groups/{group}/reset': ofIdleGroup('reset', { target: { to: 'current' }, execute: true }),
    'POST /v1/ops/groups/{group}/undo': ofIdleGroup('undo', { execute: true }),
    'POST /v1/ops/groups/{group}/replay': { body: { all: true, dryRun: true } },
    'POST /v1/ops/groups/{group}/discard': { body: { all: true } },
    'DELETE /v1/ops/groups/{group}': { path: `/v1/ops/groups/${await spareGroup(instance, 'by-route')}` },
  };
}

// What another route needs is taken away last. A backend's resend would be in the way of all that follow it.
const LATE = [
  /\/cancel$/,
  /backend\/(sync|resend)$/,
  /^DELETE \/v1\/backend/,
  /^DELETE .*\/push$/,
  /^DELETE \/v1\/ads/,
  /^DELETE/,
];
const rankOf = ({ name }) => LATE.findIndex((pattern) => pattern.test(name));

/** Every route that changes something, once. */
export async function timeWrites(site) {
  const { instance, tenant, url, time } = site;
  const special = await particulars(site);
  const writes = (await requestsOf(instance, tenant, url))
    .filter(({ name, method }) => method !== 'GET' || special[name])
    .sort((one, other) => rankOf(one) - rankOf(other));
  for (const { name, request } of writes) {
    const { body } = await time(name, () => perform(instance.url, { ...request, ...special[name] }));
    if (name === 'POST /v1/locations/import')
      await time(`${name}, until settled`, () => instance.settled(900));
    if (!body?.id?.startsWith?.('erasure')) continue;
    const isDone = async () => (await instance.admin.get(`/v1/erasures/${body.id}`)).body.state === 'done';
    await time(`${name}, until erased`, () => until(isDone, 100));
  }
}
