import fc from 'fast-check';
import { expect, test } from 'vitest';
import { causeOf, Failures } from '../../../../sdk/admin/failures.ts';

const time = fc.integer({ min: 0, max: 6 });
const letters = fc.uniqueArray(
  fc.record({
    id: fc.stringMatching(/^[a-f]{1,3}$/),
    failedAt: time,
    error: fc.constantFrom('No tenant 12345', 'No tenant 67890', 'Timed out', undefined),
  }),
  { selector: ({ id }) => id, maxLength: 30 },
);
const selection = fc.record(
  { error: fc.constantFrom('TENANT', '12345', 'tenant #', 'other'), since: time, until: time },
  { requiredKeys: [] },
);

test('pages and counts agree with a plain filter and sort', () => {
  const agrees = (all, asked, limit) => {
    const { error: words = '', since = 0, until = 9 } = asked;
    const expected = all
      .filter(({ failedAt }) => failedAt >= since && failedAt <= until)
      .filter(({ error = '' }) => `${error}\n${causeOf(error)}`.toLowerCase().includes(words.toLowerCase()))
      .sort((one, other) => one.failedAt - other.failedAt || (one.id < other.id ? -1 : 1));

    const failures = new Failures(all);
    const paged = [];
    for (let page; (page = failures.pick(asked, limit, paged.at(-1))).length > 0;) paged.push(...page);
    expect(paged).toEqual(expected);

    const { count, causes } = failures.tally(asked);
    expect(count).toBe(expected.length);
    for (const each of causes)
      expect(each.count).toBe(expected.filter(({ error }) => causeOf(error) === each.cause).length);
  };
  fc.assert(fc.property(letters, selection, fc.integer({ min: 1, max: 5 }), agrees), { seed: 1 });
});
