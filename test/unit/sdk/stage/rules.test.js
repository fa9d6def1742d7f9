import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_DELAY_MS, retryDelay } from '../../../../sdk/stage/backoff.ts';
import { Ledger } from '../../../../sdk/stage/ledger.ts';
import { Scheduler } from '../../../../sdk/stage/scheduler.ts';

const entry = (key, n, rank = 0) => ({ key, n, dueAt: 0, source: { rank } });
const scheduler = () => new Scheduler(true, 2, { hold() {}, ready() {} });

test('retries follow Fibonacci, with jitter, up to what a timer holds', () => {
  expect([1, 2, 3, 4, 5, 6].map((failures) => retryDelay(failures, 1, () => 0.5))).toEqual([
    1, 1, 2, 3, 5, 8,
  ]);
  expect([0, 1].map((random) => retryDelay(1, 1000, () => random))).toEqual([900, 1100]);
  expect(retryDelay(1e9, 1000)).toBe(MAX_DELAY_MS);
});

test('the position is the first unsettled offset, in any order of settling', () => {
  const offsets = [0, 1, 4, 5, 9, 10];
  const property = fc.property(fc.shuffledSubarray(offsets, { minLength: 6 }), (order) => {
    const ledger = new Ledger(0);
    const records = offsets.map((offset) => ({ offset }));
    const pages = [
      ledger.open({ records: records.slice(0, 3), next: 5 }),
      ledger.open({ records: records.slice(3), next: 12 }),
    ];
    for (const [step, offset] of order.entries()) {
      const index = offsets.indexOf(offset);
      pages[Math.floor(index / 3)].settled[index % 3] = 1;
      expect(ledger.position).toBe(Math.min(12, ...order.slice(step + 1)));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a key is given to one handler at a time, in order', () => {
  const property = fc.property(
    fc.array(fc.constantFrom('a', 'b', 'c')),
    fc.integer({ min: 1, max: 4 }),
    (keys, size) => {
      const subject = scheduler();
      const entries = keys.map((key, n) => entry(key, n));
      for (const each of entries) subject.add(each);
      for (const units = []; ;) {
        for (let unit; (unit = subject.take(size));) units.push(unit);
        const unit = units.pop();
        if (!unit) break;
        for (const each of unit) {
          expect(entries.find(({ key, finished }) => key === each.key && !finished)).toBe(each);
          each.finished = true;
        }
        subject.handBack(unit, false);
      }
      expect(entries.every(({ finished }) => finished)).toBe(true);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('retries that are due come first, then topics by rank', () => {
  const subject = scheduler();
  for (const each of [entry('a', 3, 1), entry('b', 2), { ...entry('c', 1, 1), dueAt: 1 }]) subject.add(each);
  expect(subject.take(3).map(({ n }) => n)).toEqual([1, 2, 3]);
});
