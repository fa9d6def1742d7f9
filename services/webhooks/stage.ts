import { randomUUID } from 'node:crypto';
import {
  defineStage,
  type EventContext,
  PermanentError,
  type Received,
  type Stage,
  topics,
  type Webhook,
} from '../../sdk/index.ts';
import { Breakers } from '../base/breakers.ts';
import { findById } from '../base/find-by-id.ts';
import type { Platform } from '../base/job.ts';
import type { Lookup } from '../base/lookup.ts';
import { merged } from '../base/merged.ts';
import { insertNew } from '../base/mongo.ts';
import { SEND_SPACING_MS, sendOnce } from '../base/send-once.ts';
import { type Attempt, attemptsOf, endingId } from './attempts.ts';
import { type Backlog, GROUP } from './backlog.ts';
import { eventKey, eventsOf, roundFor } from './events.ts';
import { HANDLERS, Lanes } from './lanes.ts';
import type { Destination } from './partners.ts';
import { post, type Result } from './post.ts';

// After these a delivery is parked between tries, so that it never runs out of them.
const QUICK_TRIES = 6;
const LONGEST_REST_MS = 300_000;
const LONGEST_ASKED_REST_MS = 3_600_000;

const describe = ({ status, answer }: Result): string =>
  status ? `The partner answered ${status}.` : `The partner was not reached: ${answer}`;

/** The dead letter that an operator has replayed, if the event is one. */
const replayOf = (received: Received<Webhook>): string | undefined =>
  (received as { progress?: { replays?: string } }).progress?.replays;

export function sendStage(
  { db, outbound }: Platform,
  known: Lookup<Destination>,
  backlog: Backlog,
): Stage<Webhook> {
  const findEnding = findById(attemptsOf(db), { outcome: 1 }, SEND_SPACING_MS);
  const findEvent = findById(eventsOf(db), { erased: 1 }, SEND_SPACING_MS);
  const record = merged(
    async (attempts: Attempt[]) => void (await insertNew(attemptsOf(db), attempts)),
    SEND_SPACING_MS,
  );
  const once = sendOnce(record);
  const breakers = new Breakers();
  const lanes = new Lanes();

  /** Gives the attempt that ends the round; nothing if the delivery is parked. */
  async function deliver(
    webhook: Webhook,
    _id: string,
    partner: Destination,
    received: Received<Webhook>,
  ): Promise<Attempt | undefined> {
    if (partner.pausedAt) return backlog.park(received);
    const circuit = `${partner._id}/${partner.epoch}`;
    const tried = await lanes.run(partner._id, partner.concurrency, async () => {
      if (breakers.waitMs(circuit) > 0) return undefined;
      const result = await post(outbound, partner, webhook);
      const askedMs = result.retryAfterMs && Math.min(result.retryAfterMs, LONGEST_ASKED_REST_MS);
      if (result.outcome !== 'failed') breakers.succeeded(circuit);
      return { result, askedMs, open: result.outcome === 'failed' && breakers.failed(circuit, askedMs) };
    });
    if (!tried) return backlog.park(received);

    const { result, askedMs = 0, open } = tried;
    const { outcome, status, answer, ms } = result;
    const { subject } = webhook;
    const attempt = { _id, partner: partner._id, subject, at: new Date(), outcome, status, answer, ms };
    if (outcome !== 'failed') {
      // The send must be recorded whatever happens here; the next success reopens it too.
      if (partner.downSince) await backlog.reopen(partner).catch(() => {});
      return attempt;
    }
    await record({ ...attempt, _id: `${_id}/${randomUUID()}` });
    if (open && !partner.downSince) await backlog.wentDown(partner);
    if (!open && received.attempt < QUICK_TRIES) throw new Error(describe(result));
    const restMs = Math.min(LONGEST_REST_MS, 1000 + (Date.now() - received.receivedAt) / 4);
    return backlog.park(received, Date.now() + Math.max(askedMs, restMs));
  }

  async function handle(webhook: Webhook, { received, emit }: EventContext<Webhook>): Promise<void> {
    const { tenant, subject } = webhook;
    const partner = await known.get(webhook.partner);
    if (partner?.tenant !== tenant) throw new PermanentError(`There is no partner ${webhook.partner}.`);
    if (partner.deletedAt) return;

    const _id = endingId(webhook);
    let ending: Attempt | undefined;
    await once(_id, async () => {
      const [earlier, event] = await Promise.all([findEnding(_id), findEvent(eventKey(tenant, subject))]);
      if (event?.erased) return undefined;
      if (!earlier) return (ending = await deliver(webhook, _id, partner, received));
      // A round of its own, which stays open through retries and parking.
      const replay = earlier.outcome === 'refused' && replayOf(received);
      if (replay) emit(topics.webhooks, { ...webhook, round: roundFor(replay) });
      return undefined;
    });
    if (ending?.outcome === 'refused') throw new PermanentError(describe(ending));
  }

  return defineStage({
    name: GROUP,
    from: topics.webhooks,
    emits: [topics.webhooks],
    order: 'none',
    concurrency: HANDLERS,
    timeoutMs: 60_000,
    handle,
  });
}
