import { times } from '../../support/grown-tenant.js';
import { seeded } from '../measure.js';

const ROWS_PER_TRUCK = 1000;

/** Positions as CSV in random order: two rows for each truck of the instance, over three days. */
export function longFile(size, kind) {
  const random = seeded(size);
  const start = Date.now() - 4 * 86_400_000;
  const rows = times(2 * size, (row) => {
    const [truck, step] = [Math.floor(row / ROWS_PER_TRUCK), row % ROWS_PER_TRUCK];
    const at = new Date(start + step * 260_000).toISOString();
    return [random(), `${kind}-${truck},${at},${(45 + truck / 100).toFixed(5)},${(step / 100).toFixed(5)}\n`];
  });
  rows.sort(([one], [other]) => one - other);
  return `truck,at,lat,lon\n${rows.map(([, line]) => line).join('')}`;
}
