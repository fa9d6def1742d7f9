import type { Point } from '../../../schemas/locations.ts';
import { coversTruck, type Rule } from '../alerts/rules.ts';
import { metresBetween } from '../trucks/area.ts';
import type { Fences } from '../geofences/fences.ts';
import type { Watch } from '../watches.ts';
import { type Episode, momentOf } from './episode.ts';
import { judge, type Trust } from './jumps.ts';
import { type Motion, move, relocate } from './motion.ts';

interface State extends Trust {
  motion?: Motion;
  visits: Episode[];
  /** Speeding and long stops that are under way. */
  breaches: Episode[];
  /** Where the next average speed is measured from. */
  timedFrom?: Point;
}

// Over less, the fixes' own error would pass for speed.
const AVERAGE_OVER_MS = 30_000;

/** The reported speed or, now and then, the average. */
function speedAt(state: State, fix: Point): number | undefined {
  const { timedFrom = fix } = state;
  const ms = fix.at - timedFrom.at;
  if (fix.speed === null && ms > 0 && ms < AVERAGE_OVER_MS) return undefined;
  state.timedFrom = fix;
  return fix.speed ?? (ms > 0 ? (1000 * metresBetween(timedFrom, fix)) / ms : undefined);
}

/** Turns one truck's fixes, oldest first, into episodes. Reports and live events both come from here. */
export class Journey {
  readonly #state: State;
  readonly #fences: Fences;
  readonly #limits: Rule[];
  /** Those that were under way at the start, and all since. They change until they have an end. */
  readonly episodes: Episode[];

  /** `saved` is what `save` gave, perhaps under other geofences and rules. */
  constructor({ fences, rules }: Watch, truck: string, saved?: string) {
    const state = (this.#state = saved
      ? (JSON.parse(saved) as State)
      : { jumps: 0, visits: [], breaches: [] });
    this.#fences = fences;
    this.#limits = rules.filter(
      (rule) => (rule.type === 'speeding' || rule.type === 'long-stop') && coversTruck(rule, truck),
    );
    state.breaches = state.breaches.filter(({ subject }) => this.#limits.some(({ id }) => id === subject));
    this.episodes = state.motion ? [state.motion.current, ...state.breaches] : [];
    if (state.last) this.#findVisits(state.last);
  }

  save(): string {
    return JSON.stringify(this.#state);
  }

  get last(): Point | undefined {
    return this.#state.last;
  }

  /** No later fix can begin or end an episode before this time. */
  get settledUpTo(): number {
    return this.#state.motion?.arrivals[0]?.at ?? this.#state.last?.at ?? -Infinity;
  }

  add(fix: Point): void {
    const state = this.#state;
    const { last, motion } = state;
    const verdict = judge(state, fix);
    if (verdict === 'vague' || verdict === 'jump') return;
    if (!last || !motion) {
      state.motion = { current: { kind: 'stop', start: momentOf(fix, fix.at), found: true }, arrivals: [] };
      this.episodes.push(state.motion.current);
      this.#findVisits(fix);
      return this.#checkLimits(fix, state.motion.current);
    }

    const before = motion.current;
    const count = this.episodes.length;
    (verdict === 'sound' ? move : relocate)(motion, last, fix, this.episodes);
    if (verdict === 'elsewhere') state.timedFrom = undefined;
    if (this.#limits.length > 0) {
      const stop = [before, ...this.episodes.slice(count)].find(({ kind }) => kind === 'stop');
      this.#checkLimits(fix, stop);
    }
    this.#cross(fix);
  }

  /** A geofence that is drawn around a truck, or taken away, is neither entered nor left. */
  #findVisits(fix: Point): void {
    const { visits } = this.#state;
    this.#state.visits = this.#fences.around(fix).map(
      (subject) =>
        visits.find((visit) => visit.subject === subject) ?? {
          kind: 'visit',
          subject,
          start: momentOf(fix, fix.at),
          found: true,
        },
    );
    this.episodes.push(...this.#state.visits);
  }

  #cross(fix: Point): void {
    const { visits } = this.#state;
    const inside = this.#fences.around(fix);
    if (inside.length === 0 && visits.length === 0) return;
    const moment = momentOf(fix, fix.at);
    for (const visit of visits) if (!inside.includes(visit.subject!)) visit.end = moment;
    this.#state.visits = inside.map(
      (subject) =>
        visits.find((visit) => visit.subject === subject) ??
        this.#begin({ kind: 'visit', subject, start: moment }),
    );
  }

  /** `stop` is the one that the truck is in, or that this fix has ended. */
  #checkLimits(fix: Point, stop?: Episode): void {
    const state = this.#state;
    const speed = speedAt(state, fix);
    for (const rule of this.#limits) {
      const subject = rule.id;
      let open = state.breaches.find((breach) => breach.subject === subject);
      let goesOn = false;
      if (rule.type === 'speeding') {
        if (speed === undefined) continue;
        // Speeds are stored in hundredths, so one at the limit can have been rounded up.
        goesOn = speed > rule.overKmh / 3.6 + 0.005;
        if (goesOn && !open)
          state.breaches.push(
            (open = this.#begin({ kind: 'speeding', subject, start: momentOf(fix, fix.at), speed })),
          );
      } else if (rule.type === 'long-stop' && stop) {
        goesOn = !stop.end;
        if (!open && (stop.end ?? fix).at - stop.start.at >= rule.afterSeconds * 1000)
          state.breaches.push((open = this.#begin({ kind: 'long-stop', subject, start: stop.start })));
      }
      if (!open || goesOn) continue;
      open.end = open.kind === 'long-stop' && stop?.end ? stop.end : momentOf(fix, fix.at);
      state.breaches = state.breaches.filter(({ end }) => !end);
    }
  }

  #begin(episode: Episode): Episode {
    this.episodes.push(episode);
    return episode;
  }
}
