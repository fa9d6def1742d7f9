import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InvalidEventError } from '../../../../sdk/index.ts';
import { timeOfReceipt } from '../../../../services/leads/lead.ts';
import { readAd } from '../../../../services/leads/marketplace/ad-fields.ts';
import { fullMapping, mapLead } from '../../../../services/leads/sources/mapping.ts';

const map = (raw, own) => mapLead(raw, fullMapping('default', own));

test('of several paths, the first that has a value counts', () => {
  const raw = '\uFEFF{ "id": 1, "dealer": "d1", "mobile": " ", "buyer": { "phones": ["0612"] }, "name": {} }';
  const own = { phone: ['mobile', 'buyer.phones.0'], text: 'constructor.name' };
  expect(map(raw, own)).toMatchObject({ externalId: '1', phone: '0612', name: null, text: null });
});

test('ids that are too long for a double keep their digits', () => {
  const raw = '{ "text": "a \\" 12", "id": 9007199254740993, "dealer": 12345678901234567890 }';
  expect(map(raw)).toMatchObject({
    externalId: '9007199254740993',
    dealer: '12345678901234567890',
    text: 'a " 12',
  });
});

test.each([
  ['', 'not JSON'],
  ['id=1&dealer=2', 'not JSON'],
  ['null', 'no id at "id"'],
  ['{ "id": 1, "dealer": true }', 'no dealer at "dealer"'],
  [`{ "id": 1, "dealer": "${'d'.repeat(129)}" }`, 'up to 128 characters'],
  ['{ "id": "\\ud800", "dealer": 1 }', 'externalId'],
])('%.30s does not fit', (raw, reason) => {
  expect(() => map(raw)).toThrow(InvalidEventError);
  expect(() => map(raw)).toThrow(reason);
});

test("whatever a buyer's fields hold, the lead is kept", () => {
  const buyer = fc.record({
    name: fc.jsonValue(),
    email: fc.jsonValue(),
    phone: fc.jsonValue(),
    text: fc.jsonValue(),
  });
  fc.assert(
    fc.property(
      buyer,
      (fields) => map(JSON.stringify({ id: 'l1', dealer: 'd1', ...fields })).dealer === 'd1',
    ),
    { seed: 1 },
  );
});

test("a producer's time is never after the arrival", () => {
  const now = 1_800_000_000_000;
  expect([null, now - 5, now + 5].map((given) => timeOfReceipt(given, now))).toEqual([now, now - 5, now]);
  for (const given of [now / 1000, 'soon']) expect(() => timeOfReceipt(given, now)).toThrow('receivedAt');
});

test("what makes no sense in a marketplace's ad is left out", () => {
  const answer = { title: 'Niro', year: 20_200, price: 'ask', url: 'mailto:x', cost: { cents: 150 } };
  expect(readAd(answer, {})).toEqual({
    title: 'Niro',
    make: null,
    model: null,
    year: null,
    price: null,
    url: null,
  });
  expect(readAd(answer, { priceInCents: 'cost.cents' }).price).toBe(1.5);
});
