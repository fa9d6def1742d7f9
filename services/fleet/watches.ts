import { LRUCache } from 'lru-cache';
import type { Db } from 'mongodb';
import { findAll } from '../base/find-by-id.ts';
import { type Rule, rulesOf } from './alerts/rules.ts';
import { allDefined, editionsOf } from './definitions.ts';
import { Fences } from './geofences/fences.ts';
import { geofencesOf, MOST_POSITIONS } from './geofences/index.ts';

/** What a tenant's trucks are watched for. */
export interface Watch {
  fences: Fences;
  rules: Rule[];
}

export type FindWatches = (tenants: string[]) => Promise<Map<string, Watch>>;

export const UNWATCHED: Watch = { fences: new Fences([]), rules: [] };
// Heals a crash between a change and its new edition.
const RELOAD_MS = 300_000;
// So that a tenant at its limit does not push out all others.
const MOST_CORNERS = 2 * MOST_POSITIONS;

/** Each call asks for the editions, so a fix that is sent after a change always meets that change. */
export function watchFinder(db: Db): FindWatches {
  const known = new LRUCache<string, Watch, string>({
    maxSize: MOST_CORNERS,
    sizeCalculation: ({ fences, rules }) => Math.min(MOST_CORNERS, 10 + fences.corners + 10 * rules.length),
    ttl: RELOAD_MS,
    ignoreFetchAbort: true,
    async fetchMethod(_edition, _stale, { context: tenant }) {
      const [fences, rules] = await Promise.all([
        allDefined(geofencesOf(db), tenant),
        allDefined(rulesOf(db), tenant),
      ]);
      return { fences: new Fences(fences), rules: rules.filter(({ enabled }) => enabled) };
    },
  });

  return async (given) => {
    const tenants = [...new Set(given)];
    const editions = await findAll(editionsOf(db), tenants);
    const watches = await Promise.all(
      editions.map(async (each) =>
        each ? known.forceFetch(each.edition, { context: each._id }) : UNWATCHED,
      ),
    );
    return new Map(tenants.map((tenant, index) => [tenant, watches[index]!]));
  };
}
