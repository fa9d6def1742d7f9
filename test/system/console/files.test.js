import { expect, inject, test } from 'vitest';
import { apiOf, attach } from '../../support/instance.js';

const api = apiOf(attach(inject('dataDir')).url);
const open = (path, headers) => api.get(path, undefined, { accept: 'text/html', ...headers });

test("every view's address gives the page, under a strict policy, and its files are cached by hash", async () => {
  const { body, headers } = await api.get('/');
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'self'; img-src 'self' data:;/);
  expect(headers.get('cache-control')).toBe('no-cache');
  expect((await open('/topics/leads.received?key=a')).body).toBe(body);

  const [script] = /\/assets\/[\w-]+\.js/.exec(body);
  const zipped = await api.get(script);
  expect(zipped.headers.get('content-encoding')).toBe('gzip');
  expect(zipped.headers.get('cache-control')).toContain('immutable');
  const plain = await open(script, { 'accept-encoding': 'gzip;q=0' });
  expect(plain.headers.get('content-encoding')).toBe(null);
  expect(plain.body).toBe(zipped.body);
});

test.each(['/v1/nothing', '/assets/gone-1234.js', '/assets/..%2F..%2F..%2Fpackage.json', '/package.json'])(
  '%s is a problem, not the page',
  async (path) => expect((await open(path)).body).toMatchObject({ status: 404 }),
);
