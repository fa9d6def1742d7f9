import { topics } from '../../sdk/index.ts';
import { derivedId } from '../base/ids.ts';
import type { FindTenant, Platform } from '../base/job.ts';
import { noticeMessage } from '../base/notices.ts';
import type { Task } from '../base/tasks.ts';
import { type Backlog, GROUP } from './backlog.ts';
import { type Partner, partnersOf, stateOf } from './partners.ts';

interface Pace {
  mark?: string;
  /** How many were woken last time. */
  portion: number;
  probeAt: number;
}

const FIRST_PORTION = 200;
const LARGEST_PORTION = 5000;
const LONGEST_PROBE_REST_MS = 10_000;
const TELL_AFTER_MS = 5000;

/** Probes partners that are down with one delivery, and wakes the backlog of the others as fast as they take it. */
export function backlogTask({ db, producer }: Platform, backlog: Backlog, findTenant: FindTenant): Task {
  const partners = partnersOf(db);
  let paces = new Map<string, Pace>();

  async function tell(partner: Partner, since: Date): Promise<void> {
    const { _id, tenant, name, toldOf } = partner;
    if (Date.now() - Number(since) < TELL_AFTER_MS || Number(toldOf) >= Number(since)) return;
    const email = (await findTenant(tenant))?.email;
    const state = stateOf(partner);
    const until = state === 'paused' ? 'you resume it' : 'it answers again';
    const notice = {
      id: derivedId('notice', _id, Number(since)),
      tenant,
      subject: `Partner ${name} is ${state}`,
      text: `Partner ${name} (${_id}) has been ${state} since ${since.toISOString()}. Its deliveries are kept, and go out when ${until}.`,
    };
    if (email) await producer.send(topics.messages, noticeMessage({ ...notice, email }));
    await partners.updateOne({ _id }, { $set: { toldOf: since } });
  }

  async function tend(partner: Partner, pace: Pace): Promise<void> {
    const { _id, backlogMark, pausedAt, downSince, deletedAt } = partner;
    const since = pausedAt ?? downSince;
    if (deletedAt) await backlog.drop(partner);
    else if (since) {
      pace.mark = undefined;
      if (!pausedAt && Date.now() >= pace.probeAt) {
        pace.probeAt = Date.now() + Math.min(LONGEST_PROBE_REST_MS, 1000 + (Date.now() - Number(since)) / 4);
        await backlog.wake(partner, 1);
      }
      return tell(partner, since);
    } else {
      // A new mark means that something was parked meanwhile: the partner has more than it can take.
      const next = pace.portion * (pace.mark === backlogMark ? 1.5 : 0.5);
      pace.portion = pace.mark ? Math.min(LARGEST_PORTION, Math.ceil(next)) : FIRST_PORTION;
      pace.mark = backlogMark;
      if ((await backlog.wake(partner, pace.portion)) > 0) return;
    }
    await partners.updateOne({ _id, backlogMark }, { $unset: { backlogMark: true } });
  }

  async function run(signal: AbortSignal): Promise<void> {
    const marked = await partners
      .find({ backlogMark: { $exists: true } }, { projection: { dealers: 0 } })
      .toArray();
    paces = new Map(marked.map(({ _id }) => [_id, paces.get(_id) ?? { portion: 0, probeAt: 0 }]));
    for (const partner of marked) if (!signal.aborted) await tend(partner, paces.get(partner._id)!);
  }

  return { name: 'partner-backlogs', groups: [GROUP], everyMs: 500, run };
}
