import { expect, test } from 'vitest';
import { Breakers } from '../../../../services/base/breakers.ts';

test('five failures open one circuit, which lets single probes through until one succeeds', () => {
  const breakers = new Breakers();
  expect([1, 2, 3, 4, 5].map(() => breakers.failed('a', undefined, 0))).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);
  expect([breakers.waitMs('a', 0), breakers.waitMs('b', 0)]).toEqual([1000, 0]);
  let now = 1000;
  for (const rest of [2000, 4000, 8000, 10_000, 10_000]) {
    expect([breakers.waitMs('a', now), breakers.waitMs('a', now)]).toEqual([0, rest]);
    now += rest;
  }
  breakers.succeeded('a');
  expect(breakers.waitMs('a', 0)).toBe(0);
});

test('a wait that the destination asks for opens it at once', () => {
  const breakers = new Breakers();
  breakers.failed('a', 30_000, 0);
  expect(breakers.waitMs('a', 1000)).toBe(29_000);
});
