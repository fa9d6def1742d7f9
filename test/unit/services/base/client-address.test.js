import { expect, test } from 'vitest';
import { clientAddresses } from '../../../../services/base/http/client-address.ts';
import { generalSettings, readSettings } from '../../../../services/base/settings.ts';

test.each([
  ['192.0.2.1', '198.51.100.1', '192.0.2.1'],
  ['10.0.0.1', undefined, '10.0.0.1'],
  ['::ffff:10.0.0.1', '198.51.100.1, 192.0.2.1, 10.0.0.2', '192.0.2.1'],
  ['10.0.0.1', '192.0.2.1:51000, 10.0.0.2:443', '192.0.2.1'],
  ['10.0.0.1', '[2001:db8:1:2:3:4:5:6]:51000', '2001:db8:1:2::/64'],
  ['10.0.0.1', 'unknown', '10.0.0.1'],
  ['::ffff:192.0.2.1', undefined, '192.0.2.1'],
  [undefined, undefined, ''],
])('from %s, forwarded for %s, the client is %s', (remoteAddress, forwarded, client) => {
  const request = { socket: { remoteAddress }, headers: { 'x-forwarded-for': forwarded } };
  expect(clientAddresses(['10.0.0.0/8'])(request)).toBe(client);
});

test.each([
  ['MILEPOST_TRUSTED_PROXIES', 'proxy.example'],
  ['MILEPOST_TRUSTED_PROXIES', '10.0.0.0/40'],
  ['MILEPOST_ALLOW_ORIGINS', 'app.example'],
  ['MILEPOST_ALLOW_ORIGINS', 'https://*.example'],
  ['MILEPOST_ALLOW_ORIGINS', 'https://app.example/page'],
  ['MILEPOST_RATE_LIMIT', '0'],
])('%s=%s is refused', (name, value) => {
  expect(() => readSettings(generalSettings, { [name]: value })).toThrow(`${name}: it must be`);
});
