import type { FleetEventInput } from '../../../sdk/index.ts';
import { groupBy } from '../../base/group-by.ts';
import { derivedId } from '../../base/ids.ts';
import type { Watch } from '../watches.ts';
import type { Episode, Moment } from './episode.ts';
import type { Step } from './follow.ts';

export const EVENT_TYPES = [
  'trip-start',
  'stop',
  'geofence-enter',
  'geofence-leave',
  'speeding',
  'long-stop',
  'offline',
] as const;

type EventType = (typeof EVENT_TYPES)[number];

const STARTS: Partial<Record<Episode['kind'], EventType>> = {
  trip: 'trip-start',
  visit: 'geofence-enter',
  speeding: 'speeding',
  'long-stop': 'long-stop',
};
const ENDS: typeof STARTS = { trip: 'stop', visit: 'geofence-leave' };

const endOf = ({ end }: Episode): number => end?.at ?? Infinity;

const inSeries = (episodes: Episode[]): Map<string, Episode[]> =>
  groupBy(episodes, ({ subject, kind }) => subject ?? kind);

/**
 * The episodes whose start, and whose end, have been told already. A late fix can move either, so an
 * episode counts as the same when it overlaps one from before.
 */
function toldOf({ before, after }: Step): { starts: Set<Episode>; ends: Set<Episode> } {
  const told = { starts: new Set<Episode>(), ends: new Set<Episode>() };
  const series = inSeries(after);
  for (const [key, olds] of inSeries(before)) {
    const news = series.get(key) ?? [];
    let first = 0;
    for (const old of olds) {
      while (first < news.length && endOf(news[first]!) < old.start.at) first++;
      let past = first;
      while (past < news.length && news[past]!.start.at <= endOf(old)) past++;
      if (past === first) continue;
      if (!old.found) told.starts.add(news[first]!);
      if (old.end) told.ends.add(news[past - 1]!);
    }
  }
  return told;
}

/** The events that a step's new fixes have brought to light, oldest first. */
export function newsOf(
  step: Step,
  { fences, rules }: Watch,
  tenant: string,
  truck: string,
): FleetEventInput[] {
  const told = toldOf(step);
  const events: FleetEventInput[] = [];

  function tell(type: EventType, { kind, subject }: Episode, moment: Moment, more: object): void {
    const id = derivedId('evt', tenant, truck, type, subject ?? '', moment.at);
    const geofence = fences.label(kind === 'visit' ? subject : fences.around(moment)[0]);
    const rule = kind === 'visit' ? undefined : subject;
    events.push({ id, tenant, truck, type, ...moment, ...geofence, rule, ...more });
  }

  for (const episode of step.after) {
    const { kind, subject, start, end, found, metres, speed } = episode;
    if (STARTS[kind] && !found && !told.starts.has(episode)) {
      const rule = rules.find(({ id }) => id === subject);
      const seconds = rule?.type === 'long-stop' ? rule.afterSeconds : undefined;
      tell(STARTS[kind], episode, start, { speed, seconds, at: start.at + 1000 * (seconds ?? 0) });
    }
    if (ENDS[kind] && end && !told.ends.has(episode)) {
      const seconds = found ? undefined : (end.at - start.at) / 1000;
      tell(ENDS[kind], episode, end, { seconds, distance: metres && Math.round(metres) });
    }
  }
  return events.sort((one, other) => one.at - other.at);
}
