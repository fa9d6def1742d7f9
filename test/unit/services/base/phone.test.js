import { expect, test } from 'vitest';
import { phoneNumber } from '../../../../services/base/phone.ts';

test.each([
  ['+31 (0)6 1234 5678', undefined, '+31612345678'],
  ['0031612345678', undefined, '+31612345678'],
  ['0031612345678', 'US', '+31612345678'],
  ['(+31) 6-12345678', undefined, '+31612345678'],
  ['\u202a+31\u00a06 12345678\u202c', undefined, '+31612345678'],
  ['+15555550100', undefined, '+15555550100'],
  ['(212) 555-0123', 'US', '+12125550123'],
  ['6592345678', 'US', '+16592345678'],
  ['612345678', 'NL', '+31612345678'],
  ['31612345678', 'NL', '+31612345678'],
  ['612345678.0', 'NL', '+31612345678'],
  ['="0612345678"', 'NL', '+31612345678'],
  ["'0612345678", 'NL', '+31612345678'],
])('%s in %s is %s', (given, country, number) => {
  expect(phoneNumber(country).parse(given)).toBe(number);
});

test.each([
  ['3.16123E+10', 'NL', /spreadsheet/],
  ['3,16123E+10', 'NL', /spreadsheet/],
  ['-12345653', 'DE', /spreadsheet/],
  ['31612345678', undefined, /no country code/],
  ['31612345678', 'DE', /could be \+4931612345678 or \+31612345678/],
  ['+1 212 555 0123 ext. 4', undefined, /extension/],
  ['+1 212', undefined, /not a possible/],
  ['ask Ann', 'NL', /not a possible/],
])('%s in %s is refused', (given, country, reason) => {
  expect(phoneNumber(country).safeParse(given).error.issues[0].message).toMatch(reason);
});
