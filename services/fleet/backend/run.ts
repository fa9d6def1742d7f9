import { topics } from '../../../sdk/index.ts';
import { derivedId } from '../../base/ids.ts';
import { noticeMessage } from '../../base/notices.ts';
import type { Fleet } from '../fleet.ts';
import { type Backend, backendsOf, type Batch } from './backends.ts';
import { confirmBatch, nextBatch } from './batches.ts';
import { clearRemoved } from './erase.ts';
import { loadWindows } from './load.ts';
import { askedToWaitUntil, isOutage, retryAt, shrink, sizeLimit } from './pace.ts';
import { type Answer, sendAlone } from './request.ts';

const TOO_LARGE = 413;

/**
 * One run: sends, in consecutive batches, what was pending at its start. It does not chase what comes in
 * meanwhile, or a live fleet would keep it going. A run that ends early stays due.
 */
export async function runSync(fleet: Fleet, _id: string, signal: AbortSignal): Promise<unknown> {
  const { platform, window } = fleet;
  const { db } = platform;
  const backends = backendsOf(db);

  let backend = await backends.findOne({ _id });
  if (!backend?.active) return backend && clearRemoved(db, backend);
  const { load, asked } = backend;
  if (load) {
    await loadWindows(fleet, _id, signal);
    // A backend that lost its data may still know the open batch's key, and would pass over it.
    await backends.updateOne({ _id, load }, { $unset: { load: true, batch: true }, $inc: { revision: 1 } });
    backend = await backends.findOne({ _id });
  }

  for (
    const start = new Date();
    backend?.active && !backend.load;
    backend = await backends.findOne({ _id })
  ) {
    if (Number(backend.notBefore) > Date.now()) return;
    const limit = sizeLimit(backend, Date.now());
    const batch =
      backend.batch && backend.batch.count <= limit
        ? backend.batch
        : await nextBatch(db, window, _id, { limit, before: start });
    if (!batch) {
      const dueAt = new Date(Number(start) + backend.intervalSeconds * 1000);
      return backends.updateOne({ _id, asked }, { $set: { dueAt }, $unset: { failing: true, batch: true } });
    }

    signal.throwIfAborted();
    const answer = await sendAlone(platform, backend, batch, signal);
    if (!answer) return;
    const goOn = await noteAnswer(fleet, backend, batch, answer);
    await answer.release();
    if (!goOn) return tellOfOutage(fleet, _id);
  }
}

/** Gives whether the run goes on. Each write names what it rests on, since the tenant may have changed that. */
async function noteAnswer(
  { platform: { db }, window }: Fleet,
  backend: Backend,
  batch: Batch,
  { status, message, retryAfterMs }: Answer,
): Promise<boolean> {
  const backends = backendsOf(db);
  const { _id, url, asked, failing } = backend;
  const now = Date.now();
  const at = new Date(now);
  const sameBatch = { _id, 'batch.id': batch.id };
  if (retryAfterMs)
    await backends.updateOne({ _id, url }, { $max: { notBefore: askedToWaitUntil(retryAfterMs, now) } });

  if (status && status < 300) {
    const arrivedAfterAll = await confirmBatch(db, window, _id, batch);
    await backends.updateOne(sameBatch, {
      $set: { confirmedAt: at },
      $unset: { batch: true, failing: true },
      $inc: { revision: 1, sent: batch.count, dropped: -arrivedAfterAll },
    });
    return true;
  }
  if (status === TOO_LARGE && batch.count > 1) {
    await backends.updateOne({ _id, asked }, { $set: { shrunk: shrink(batch.count, now) } });
    return true;
  }

  await backends.updateOne(sameBatch, {
    $set: { lastError: { at, status, message } },
    $min: { 'failing.since': at },
    $inc: { 'failing.count': 1 },
  });
  await backends.updateOne(
    { _id, asked },
    { $set: { dueAt: retryAt(backend, (failing?.count ?? 0) + 1, now) } },
  );
  return false;
}

async function tellOfOutage(
  { platform: { db, producer }, findTenant }: Fleet,
  tenant: string,
): Promise<void> {
  const backend = await backendsOf(db).findOne({ _id: tenant }, { projection: { batch: 0 } });
  if (!backend?.failing || backend.failing.told || !isOutage(backend, backend.failing.since)) return;
  const { since } = backend.failing;
  const { status, message } = backend.lastError!;
  const notice = {
    id: derivedId('notice', 'backend', tenant, Number(since)),
    tenant,
    subject: 'Your backend is not taking positions',
    // The rest of the URL may hold a token, and an answer may quote positions.
    text:
      `Requests to ${new URL(backend.url).origin} have failed since ${since.toISOString()}: ` +
      `${status ? `it answers ${status}` : message}. Positions are kept while they are in their trucks' ` +
      'windows, and go out when it takes them again. GET /v1/backend shows the backlog and the last answer.',
  };
  const email = (await findTenant(tenant))?.email;
  if (email) await producer.send(topics.messages, noticeMessage({ ...notice, email }));
  await backendsOf(db).updateOne({ _id: tenant, 'failing.since': since }, { $set: { 'failing.told': true } });
}
