import { expect, test } from 'vitest';
import { HeldRows } from '../../../../../services/fleet/import/held-rows.ts';

const fixAt = (at) => ({ at, lat: 1.5, lon: -2.5, speed: 0, heading: at % 2 ? null : 90, accuracy: null });

test('rows come back whole, by truck and in order, round after round', () => {
  const held = new HeldRows(1600);
  for (const first of [1, 1601]) {
    const rows = Array.from({ length: 1600 }, (_, index) => ({
      line: first + index,
      truck: index % 4 ? 'a' : 'b',
      fix: fixAt(5000 - first - index),
    }));
    expect(held.full).toBe(false);
    for (const row of rows) held.add(row);
    expect(held.full).toBe(true);

    const reports = [...held.takeReports()];
    expect(reports.map(({ truck, fixes }) => `${truck} ${fixes.length}`)).toEqual([
      'b 400',
      'a 1000',
      'a 200',
    ]);
    expect(
      reports.flatMap(({ truck, fixes, lines }) => fixes.map((fix, at) => ({ line: lines[at], truck, fix }))),
    ).toEqual(rows.toSorted((one, other) => other.truck.localeCompare(one.truck)));
  }
  expect(held.spans.get('b')).toMatchObject({ oldest: 1803, newest: 4999 });
});
