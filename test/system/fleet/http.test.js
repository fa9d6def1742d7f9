import { expect, inject, test } from 'vitest';
import { apiOf, attach, uniqueName } from '../../support/instance.js';

const instance = attach(inject('dataDir'));
const here = { truck: '007', lat: 52.1234567, lon: 4.3 };
const status = async (answer) => (await answer).status;

test('a bad fix leaves its neighbours alone, and history is read by range', async () => {
  const { api } = await instance.tenant();
  const truck = 'a/b ?#%é🚚';
  const times = ['2024-01-01T00:00:00.123Z', '2024-01-01T01:00:00.000Z'];
  const sent = await api.post('/v1/locations', [
    null,
    ...times.map((at) => ({ ...here, truck, at, speed: -1 })),
    { ...here, lat: 91 },
  ]);
  expect(sent).toMatchObject({ status: 202, body: { accepted: 2, rejected: [{ index: 0 }, { index: 3 }] } });
  await instance.settled();
  const history = `/v1/trucks/${encodeURIComponent(truck)}/history`;
  const points = times.map((at) => ({ at, lat: here.lat, lon: here.lon }));
  expect((await api.get(history)).body).toEqual({ points });
  expect((await api.get(`${history}?from=${times[1]}`)).body.points).toEqual([points[1]]);
  expect(await status(api.get(`${history}?from=soon`))).toBeOneOf([400, 422]);
  expect(await api.all('/v1/trucks')).toEqual([{ id: truck, last: points[1] }]);

  const other = await instance.tenant();
  expect(await status(other.api.get(history))).toBe(404);
  expect(await other.api.all('/v1/trucks')).toEqual([]);
  expect(await status(api.get(`/v1/trucks?tenant=${other.id}`))).toBe(403);
});

test.each([
  [400, '{"truck":'],
  [413, ' '.repeat(5_300_000)],
  [422, []],
  [422, { ...here, truck: 'x'.repeat(129) }],
])('bad input gets %i (%#)', async (expected, body) => {
  const answer = await (await instance.tenant()).api.post('/v1/locations', body);
  expect(answer.status).toBe(expected);
  expect(answer.headers.get('content-type')).toContain('application/problem+json');
});

test('health and the API document need no key, and the rest does', async () => {
  const anyone = apiOf(instance.url);
  for (const path of ['/healthz', '/readyz', '/openapi.json'])
    expect(await status(anyone.get(path))).toBe(200);
  expect(await status(anyone.post('/v1/locations', here))).toBe(401);
});

test('a key does only what its scope allows, until it is revoked', async () => {
  const { api } = await instance.tenant();
  const keyFor = async (grant) => {
    const { body } = await api.post('/v1/keys', grant);
    return { id: body.id, ...apiOf(instance.url, body.key) };
  };
  const [reader, sender] = [await keyFor({ scope: 'read' }), await keyFor({ scope: 'send', truck: '007' })];
  expect(await status(reader.get('/v1/trucks'))).toBe(200);
  expect(await status(reader.post('/v1/locations', here))).toBe(403);
  expect(await status(sender.get('/v1/trucks'))).toBe(403);
  expect(await status(sender.post('/v1/locations', { ...here, truck: '008' }))).toBe(422);
  expect(await status(api.post('/v1/keys', { scope: 'admin' }))).toBe(403);
  expect(await status((await instance.tenant()).api.delete(`/v1/keys/${sender.id}`))).toBe(404);
  expect(await status(sender.post('/v1/locations', here))).toBe(202);
  await api.delete(`/v1/keys/${sender.id}`);
  expect(await status(sender.post('/v1/locations', here))).toBe(401);
});

test('Idempotency-Key repeats the first answer, for the same request and tenant only', async () => {
  const [one, other] = [await instance.tenant(), await instance.tenant()];
  const headers = { 'idempotency-key': uniqueName('once') };
  const create = ({ api }, scope) => api.post('/v1/keys', { scope }, headers);
  const { body } = await create(one, 'read');
  expect((await create(one, 'read')).body).toEqual(body);
  expect(await status(create(one, 'send'))).toBe(422);
  expect((await create(other, 'read')).body.tenant).toBe(other.id);
});

test.each(['/v1/locations', '/v1/events', '/v1/ad-stats'])(
  '%s gives a short answer to a body of junk',
  async (path) => {
    const { status, body } = await (await instance.tenant()).api.post(path, Array(2_000_000).fill(0));
    expect(status).toBe(422);
    expect(body.detail).toMatch(/^Over 10000 items are wrong, so none was taken. The first is item 0: /);
    expect(body.rejected).toBeUndefined();
  },
);

test('the OpenAPI document has the bodies that are no plain JSON too', async () => {
  const { paths } = (await instance.admin.get('/openapi.json')).body;
  const contentOf = (path) => paths[path].post.requestBody.content;
  expect(contentOf('/v1/locations/import')).toMatchObject({
    'application/octet-stream': { schema: { format: 'binary' } },
  });
  expect(contentOf('/v1/lead-sources/{id}/leads')['application/json'].schema.required).toEqual([
    'id',
    'dealer',
  ]);
  expect(Object.keys(contentOf('/v1/phones/traccar/{key}'))).toEqual([
    'application/x-www-form-urlencoded',
    'application/json',
  ]);
});
