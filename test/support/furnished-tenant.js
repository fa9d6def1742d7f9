import { expect } from 'vitest';
import { openMongo } from '../../services/base/mongo.ts';
import { createSuppressions } from '../../services/courier/channels/suppressions.ts';
import { leadsTenant, until } from './leads.js';

/** In every name and text of a furnished tenant, and in none of its ids. */
export const MARK = 'classified';
export const LATITUDE = 51.7654321;

/**
 * A tenant with one of everything, once all of that has settled. `ids` has an id for each collection, by the
 * word that stands before it in a path. Whatever the tenant's settings call goes to `url`.
 */
export async function furnishedTenant(instance, url) {
  const tenant = await leadsTenant(instance, { name: MARK });
  const { api, create } = tenant;
  async function send(method, path, body) {
    const answer = await api[method](path, body);
    expect(answer.status, `${path}: ${answer.body.detail}`).toBeLessThan(300);
    return answer.body;
  }
  const email = `${MARK}@${tenant.name}.example`;
  const ids = {
    trucks: 'truck-1',
    dealers: 'dealer-1',
    ads: 'ad-1',
    recipients: 'driver-1',
    suppressions: 'bounced@example.com',
    tenants: tenant.id,
    'lead-sources': tenant.source.id,
  };
  const { trucks: truck, dealers: dealer, ads: ad } = ids;
  for (const [collection, fields] of Object.entries({
    geofences: { name: MARK, circle: { lat: LATITUDE, lon: 4, radius: 500 } },
    'alert-rules': { name: MARK, type: 'geofence' },
    partners: { name: MARK, url: `${url}/${MARK}` },
    keys: { name: MARK, scope: 'read' },
    users: { email, role: 'viewer' },
  }))
    ids[collection] = (await create(`/v1/${collection}`, fields)).id;

  ids.erasures = (await send('post', '/v1/erasures', { truck: 'sold' })).id;
  await send('patch', '/v1/courier', { senderName: MARK });
  await send('put', '/v1/trucks', [{ id: truck, name: MARK, tags: [MARK] }]);
  await send('put', '/v1/dealers', [{ id: dealer, name: MARK }]);
  await send('put', '/v1/ads', [{ id: ad, dealer, title: MARK, make: 'Volvo', model: 'V60', year: 2020 }]);
  await send('put', '/v1/recipients', [
    { id: ids.recipients, name: MARK, email, push: [{ fcmToken: 'token' }] },
  ]);
  await send('post', '/v1/ad-stats', { dealer, ad, views: 4200 });
  // Ten minutes at rest, twenty on the road, and ten at rest.
  const drive = Array.from({ length: 40 }, (_none, minute) => ({
    truck,
    at: new Date(Date.now() - (40 - minute) * 60_000),
    lat: LATITUDE,
    lon: 4 + Math.min(20, Math.max(0, minute - 10)) / 100,
  }));
  await send('post', '/v1/locations', drive);
  const message = { to: { all: true }, subject: MARK, text: MARK, channels: ['inbox'] };
  ids.messages = (await send('post', '/v1/messages', message)).id;
  ids.leads = (await tenant.store({ id: 'lead-1', dealer, ad, name: MARK, email, text: MARK })).id;
  const { mongo, db } = openMongo(instance.connection.mongodbUri);
  await createSuppressions(db)
    .add(tenant.id, ids.suppressions, MARK)
    .finally(() => mongo.close());
  await instance.settled();
  await until(async () => expect((await api.get(`/v1/erasures/${ids.erasures}`)).body.state).toBe('done'));

  await send('put', '/v1/backend', { url: `${url}/${MARK}`, intervalSeconds: 3600 });
  await until(async () =>
    expect((await api.get('/v1/backend')).body).toMatchObject({ state: 'idle', backlog: 0 }),
  );
  return { ...tenant, ids };
}

/** The route table, as the OpenAPI document shows it. */
export const operationsIn = (document) =>
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => {
      return { ...operation, method: method.toUpperCase(), path, name: `${method.toUpperCase()} ${path}` };
    }),
  );

/** A path's parameters, each with the word that stands before it. */
export const placesIn = (path) =>
  [...path.matchAll(/([\w-]+)\/\{(\w+)\}/g)].map(([, collection, name]) => ({ collection, name }));
