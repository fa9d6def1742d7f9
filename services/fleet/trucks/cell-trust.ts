import { endsWithin } from '../../../sdk/index.ts';
import type { Platform } from '../../base/job.ts';
import { countWithoutCell } from '../movement/cells.ts';
import { MOVEMENT } from '../movement/stage.ts';

/** Whether a tenant's trucks can be found by their cells. If not, all of them must be looked at. */
export type TrustsCells = (tenant: string) => Promise<boolean>;

const MAX_LAG_SECONDS = 5;
const MAX_WITHOUT_CELL = 1000;
const FRESH_MS = 1000;
const PATIENCE_MS = 300;

/** Positions come from `history` and cells from `movement`, which may be behind, paused or not run at all. */
export function cellTrust({ client, db }: Platform): TrustsCells {
  let asked = { at: -Infinity, isLive: Promise.resolve(false) };

  async function ask(): Promise<boolean> {
    const { members, lagSeconds, waiting } = await (await client.admin()).groups.describe(MOVEMENT);
    return members.length > 0 && lagSeconds <= MAX_LAG_SECONDS && waiting === 0;
  }

  return async (tenant) => {
    // Reads go on without Kafka.
    if (performance.now() - asked.at >= FRESH_MS)
      asked = { at: performance.now(), isLive: ask().catch(() => false) };
    const { isLive } = asked;
    if (!(await endsWithin(PATIENCE_MS, isLive)) || !(await isLive)) return false;
    return (await countWithoutCell(db, tenant, MAX_WITHOUT_CELL)) < MAX_WITHOUT_CELL;
  };
}
