import { describeError, endsWithin } from '../../sdk/index.ts';
import type { Platform } from '../base/job.ts';

export interface StoreHealth {
  ok: boolean;
  detail?: string;
}

const PATIENCE_MS = 2000;

async function probe(work: Promise<unknown>): Promise<StoreHealth> {
  try {
    return (await endsWithin(PATIENCE_MS, work))
      ? { ok: true }
      : { ok: false, detail: `No answer within ${PATIENCE_MS} ms.` };
  } catch (error) {
    return { ok: false, detail: describeError(error) };
  }
}

export async function checkStores({
  client,
  db,
}: Platform): Promise<{ kafka: StoreHealth; mongodb: StoreHealth }> {
  const [kafka, mongodb] = await Promise.all([probe(client.brokers()), probe(db.command({ ping: 1 }))]);
  return { kafka, mongodb };
}
