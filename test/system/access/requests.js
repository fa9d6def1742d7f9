import { placesIn } from '../../support/furnished-tenant.js';

/** For each route that needs more than its path: a sound request that names the given objects wherever it can. */
export function requestsNaming(ids, url) {
  const { trucks: truck, dealers: dealer, ads: ad, recipients: recipient } = ids;
  const name = 'changed';
  const fix = { truck, lat: 10, lon: 10 };
  const fence = { name, circle: { lat: 10, lon: 10, radius: 100 } };
  const rule = { name, type: 'speeding', overKmh: 90, trucks: [truck], to: { ids: [recipient] } };
  const message = { to: { ids: [recipient] }, subject: name, text: name, channels: ['inbox'] };
  const point = { type: 'Feature', geometry: { type: 'Point', coordinates: [10, 10] } };
  const bodies = {
    'POST /v1/locations': fix,
    'POST /v1/events': [{ topic: 'locations', event: { id: name, truck, fixes: [{ lat: 10, lon: 10 }] } }],
    'POST /v1/locations/import': `truck,at,lat,lon\n${truck},2024-01-01T00:00:00Z,10,10\n`,
    'PUT /v1/trucks': [{ id: truck, name }],
    'PATCH /v1/trucks/{id}': { name },
    'PUT /v1/backend': { url },
    'POST /v1/phones/traccar/{key}': `id=${truck}&lat=10&lon=10`,
    'POST /v1/phones/owntracks': { _type: 'location', ...fix, topic: `owntracks/any/${truck}` },
    'POST /v1/phones/overland': { locations: [{ ...point, properties: { device_id: truck } }] },
    'POST /v1/geofences': fence,
    'PUT /v1/geofences/{id}': fence,
    'POST /v1/alert-rules': rule,
    'PUT /v1/alert-rules/{id}': rule,
    'POST /v1/lead-sources': { name },
    'PATCH /v1/lead-sources/{id}': { name },
    'POST /v1/lead-sources/{id}/rotate': {},
    'PUT /v1/marketplace': { apiUrl: url, tokenUrl: url, clientId: name, clientSecret: name },
    'PATCH /v1/leads/{id}': { status: 'spam' },
    'PUT /v1/dealers': [{ id: dealer, name }],
    'POST /v1/dealers/import': `id,name\n${dealer},${name}\n`,
    'PUT /v1/ads': [{ id: ad, dealer, title: name }],
    'POST /v1/ads/import': `id,dealer,title\n${ad},${dealer},${name}\n`,
    'POST /v1/ad-stats': { dealer, ad, views: 9000 },
    'POST /v1/messages': message,
    'POST /v1/messages/test': { message, to: { id: recipient } },
    'POST /v1/messages/preview': message,
    'PUT /v1/recipients': [{ id: recipient, name }],
    'POST /v1/recipients/import': `id,name,email\n${recipient},${name},${name}@example.com\n`,
    'PATCH /v1/recipients/{id}/channels': { email: false },
    'POST /v1/recipients/{id}/push': { fcmToken: name },
    'POST /v1/recipients/{id}/inbox/read': { messages: [ids.messages] },
    'PATCH /v1/courier': { senderName: name },
    'POST /v1/partners': { name, url, dealers: [dealer] },
    'PATCH /v1/partners/{id}': { name },
    'POST /v1/partners/{id}/resend': { subject: ids.leads },
    'PATCH /v1/tenant': { timezone: 'Asia/Tokyo' },
    'POST /v1/erasures': { truck },
    'POST /v1/keys': { scope: 'read', dealer },
    'POST /v1/users': { email: `${name}@example.com`, role: 'dealer', dealer },
    'PATCH /v1/users/{id}': { role: 'manager' },
    'POST /v1/console-links': { user: ids.users },
  };
  const queries = {
    'GET /v1/phones/osmand/{key}': { id: truck, lat: 10, lon: 10 },
    'DELETE /v1/recipients/{id}/push': { fcmToken: 'token' },
  };
  const filters = { truck, dealer, ad, recipient, subject: ids.leads };

  return ({ name, path, parameters, requestBody }) => {
    if (requestBody && !bodies[name]) throw new Error(`Add a body for ${name} to requestsNaming.`);
    for (const { collection, name: place } of placesIn(path).filter((each) => each.name !== 'key')) {
      if (!ids[collection]) throw new Error(`Give furnishedTenant one of the ${collection}, for ${name}.`);
      path = path.replace(`{${place}}`, encodeURIComponent(ids[collection]));
    }
    const filtered = parameters.filter((each) => each.in === 'query' && filters[each.name]);
    const query = {
      ...Object.fromEntries(filtered.map((each) => [each.name, filters[each.name]])),
      ...queries[name],
    };
    return { path, query, body: bodies[name] };
  };
}
