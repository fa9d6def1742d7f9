import { expect, test } from 'vitest';
import { afterPutOff, decide } from '../../../../services/courier/channels/decide.ts';

const HOUR = 3_600_000;
const MIDNIGHT = Date.parse('2026-06-01T00:00Z');
const email = 'driver@acme.example';
const quietHours = { from: '22:00', until: '07:00' };
const skip = (words) => ({ skip: expect.stringContaining(words) });
const usual = {
  channel: 'email',
  message: {},
  hasProvider: true,
  recipient: { email },
  tenantZone: 'UTC',
  now: MIDNIGHT + HOUR,
};

test.each([
  [{}, undefined],
  [{ cancelled: true }, skip('cancelled')],
  [{ message: { expiresAt: MIDNIGHT + HOUR } }, skip('expired')],
  [{ hasProvider: false }, skip('no email provider')],
  [{ recipient: undefined }, skip('no such recipient')],
  [{ recipient: { email, optOuts: ['email'] } }, skip('opted out')],
  [{ recipient: { email, optOuts: ['broadcasts'] } }, undefined],
  [{ recipient: { email, optOuts: ['broadcasts'] }, broadcast: true }, skip('unsubscribed')],
  [{ channel: 'sms' }, skip('no phone')],
  [{ suppressed: true }, skip('suppressed')],
  [{ quietHours }, { waitUntil: MIDNIGHT + 7 * HOUR }],
  [{ quietHours, recipient: { email, timezone: 'Asia/Tokyo' } }, undefined],
  [{ quietHours, message: { expiresAt: MIDNIGHT + 2 * HOUR } }, { waitUntil: MIDNIGHT + 2 * HOUR }],
  [{ quietHours, message: { urgent: true } }, undefined],
  [{ quietHours, channel: 'inbox' }, undefined],
])('%j', (given, verdict) => expect(decide({ ...usual, ...given })).toEqual(verdict));

test.each([
  [{ ageMs: 0, attempt: 1 }, 'retry'],
  [{ ageMs: 0, attempt: 1, askedMs: 5000 }, 'retry'],
  [{ ageMs: 0, attempt: 1, askedMs: 60_000 }, { waitUntil: 60_000 }],
  [{ ageMs: 4000, attempt: 3 }, { waitUntil: 3000 }],
  [{ ageMs: 5 * HOUR, attempt: 1 }, { waitUntil: HOUR / 4 }],
  [{ ageMs: 0, attempt: 1, askedMs: 100 * HOUR }, { waitUntil: 24 * HOUR }],
  [{ ageMs: 25 * HOUR, attempt: 1 }, 'give up'],
])('a delivery that is put off with %o: %o', ({ ageMs, attempt, askedMs }, next) => {
  expect(afterPutOff({ receivedAt: -ageMs, attempt }, askedMs, 0)).toEqual(next);
});
