import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { isSigned, keyOf } from '../../../../services/leads/sources/signature.ts';

test("Marktplaats's example passes, and fails with any one byte changed", () => {
  const body = Buffer.from(
    '{"id":"id","eventType":"EventType","created":"2015-01-01T11:00:00.000Z","eventData":{"property":"value"}}',
  );
  const hex = 'c21dfb6001c97e8f6a9a47aec57f3e94f6e274928ec5724d0662927f87993f97';
  const keys = [keyOf('marktplaats', 's3cr3t')];
  expect(isSigned('marktplaats', keys, { 'x-ecg-signature': hex }, body)).toBe(true);
  expect(isSigned('marktplaats', keys, { 'x-signature': hex }, body)).toBe(false);
  for (const given of [hex, hex.toUpperCase(), `sha256=${hex}`])
    expect(isSigned('default', keys, { 'x-signature': given }, body)).toBe(true);
  for (const given of ['', hex.slice(2), `${hex}00`])
    expect(isSigned('default', keys, { 'x-signature': given }, body)).toBe(false);
  for (const place of body.keys()) {
    const changed = body.map((byte, index) => (index === place ? byte ^ 1 : byte));
    expect(isSigned('marktplaats', keys, { 'x-ecg-signature': hex }, changed)).toBe(false);
  }
});

test('a Standard Webhooks signature covers the id and the time, and counts for five minutes', () => {
  const secret = `whsec_${Buffer.alloc(24, 7).toString('base64')}`;
  const at = 1_800_000_000_000;
  const right = new Webhook(secret).sign('msg_1', new Date(at), '{}');
  const headers = {
    'webhook-id': 'msg_1',
    'webhook-timestamp': String(at / 1000),
    'webhook-signature': right,
  };
  const passes = (changes, now = at) =>
    isSigned(
      'standard-webhooks',
      [keyOf('standard-webhooks', secret)],
      { ...headers, ...changes },
      Buffer.from('{}'),
      now,
    );

  expect([-301, -300, 300, 301].map((seconds) => passes({}, at + seconds * 1000))).toEqual([
    false,
    true,
    true,
    false,
  ]);
  expect(passes({ 'webhook-signature': `v1,AAAA v2,BBBB ${right}` })).toBe(true);
  expect(passes({ 'webhook-id': 'msg_2' })).toBe(false);
  for (const seconds of [String(at / 1000 + 1), 'soon', undefined])
    expect(passes({ 'webhook-timestamp': seconds })).toBe(false);
});
