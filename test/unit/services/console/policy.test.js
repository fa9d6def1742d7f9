import { expect, test } from 'vitest';
import { contentSecurityPolicy, readTiles } from '../../../../services/console/policy.ts';

const policyFor = (url) => contentSecurityPolicy(readTiles({ MILEPOST_TILE_URL: url }));

test.each([
  [undefined, ''],
  ['https://tiles.example.com:8443/{z}/{x}/{y}.png?key=secret', ' https://tiles.example.com:8443'],
  ['https://{s}.example.com/{z}/{x}/{-y}.png', ' https://*.example.com'],
])('with tiles from %s, images may come from that host alone', (url, host) => {
  expect(policyFor(url)).toContain(`; img-src 'self' data:${host};`);
});

test.each(['https://example.com/tiles', 'https://example.com; script-src */{z}/{x}/{y}'])(
  '%s is refused',
  (url) => {
    expect(() => policyFor(url)).toThrow(/MILEPOST_TILE_URL: it must look like/);
  },
);
