import { expect, test } from 'vitest';
import { keyRates } from '../../../../services/base/http/key-rates.ts';

/** How many of so many requests at one moment get through. */
function admitted(count, caller, now, tries) {
  for (let done = 0; done < tries; done++) {
    try {
      count(caller, now);
    } catch {
      return done;
    }
  }
  return tries;
}

test.each([
  [{ scope: 'tenant' }, 2000],
  [{ scope: 'send', truck: '007' }, 1000],
  [{ scope: 'read', dealer: 'd1' }, 1000],
  [{ scope: 'send', rateLimit: 10 }, 20],
  [{ scope: 'send', rateLimit: 5000 }, 2000],
  [{ scope: 'admin' }, 9000],
])('at 1,000 a second, %j gets a burst of %i', (caller, burst) => {
  expect(admitted(keyRates(1000), { id: 'key', ...caller }, 0, 9000)).toBe(burst);
});

test('refused requests cost nothing, and rest earns one burst at most', () => {
  const count = keyRates(10);
  const burstAt = (now) => admitted(count, { id: 'key', scope: 'send' }, now, 100);
  expect([0, 0, 0, 1000, 3_600_000].map(burstAt)).toEqual([20, 0, 0, 10, 20]);
});
