import { expect, test } from 'vitest';
import { rate } from '../../../../sdk/admin/rating.ts';

test.each([
  ['OK', [10, 10], [10, 10], {}],
  ['OK', [0, 10], [500, 600], {}],
  ['WARN', [0, 100], [50, 600], {}],
  ['STALL', [5, 10], [5, 10], {}],
  ['STALL', [10, 10], [10, 10], { trouble: 'away' }],
  ['STOP', [5, 10], [5, 10], { members: 0 }],
  ['REWIND', [10, 10], [2, 10], {}],
  ['PAUSED', [5, 10], [5, 10], { paused: true }],
])('%s: committed and end go from %j to %j in 30 s, with %j', (rating, before, now, facts) => {
  const samples = [before, now].map(([committed, end], index) => ({
    at: index * 30_000,
    committed,
    end,
    lag: end - committed,
  }));
  expect(rate({ members: 1, paused: false, samples, ...facts }).rating).toBe(rating);
});
