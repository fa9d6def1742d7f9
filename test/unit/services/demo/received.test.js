import { expect, test } from 'vitest';
import { Received } from '../../../../services/demo/stand-ins/received.ts';

test('a stand-in forgets the oldest, and keeps counting', () => {
  const received = new Received();
  for (let number = 1; number <= 1000; number++) received.add(number, 1_000_000);
  expect(received.items.length).toBeLessThan(50);
  expect([received.count, received.items.at(-1)]).toEqual([1000, 1000]);
});
