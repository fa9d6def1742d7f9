import { perform, readsOf, requestsOf, surveyedBy } from '../../support/every-read.js';
import { HOT_TRUCK } from './fill.js';

const PAGE = 100;
const PASSES = 3;
const MOST_ROUNDS = 9;
const MS_PER_PASS = 150;
const MS_PER_DOWNLOAD = 2000;

async function readsOn({ instance, tenant, url }) {
  const reads = readsOf(await requestsOf(instance, tenant, url), tenant.ids, PAGE);
  const named = (name) => reads.find((read) => read.name === name);
  const ofTruck = reads.filter(({ name }) => /^GET \/v1\/trucks\/\{id\}[^?]*$/.test(name));
  return [
    ...reads,
    ...ofTruck.map((read) => ({
      ...read,
      name: `${read.name}, the hot truck`,
      path: read.path.replace(tenant.ids.trucks, HOT_TRUCK),
    })),
    { ...named('GET /v1/trucks'), name: 'GET /v1/trucks?limit=10000', query: { limit: 10_000 } },
    { ...named('GET /healthz'), name: 'GET /, the console', path: '/' },
  ];
}

/**
 * The instances take turns, and each read comes up in several passes, so that what else the machine does
 * at one moment decides no median.
 */
export async function timeReads(sites, timings) {
  const reads = await Promise.all(sites.map(readsOn));
  const samples = reads.map((own) => own.map(() => []));
  for (let pass = 0; pass < PASSES; pass++) {
    for (const index of reads[0].keys()) {
      const deadline = performance.now() + MS_PER_PASS;
      for (let round = 0; round < MOST_ROUNDS && performance.now() < deadline; round++)
        for (const [side, { instance }] of sites.entries())
          samples[side][index].push(await perform(instance.url, reads[side][index], MS_PER_DOWNLOAD));
    }
  }
  for (const [side, site] of sites.entries()) {
    for (const [index, { name }] of reads[0].entries()) {
      const taken = samples[side][index].sort(
        (one, other) => one.ms / one.bytes - other.ms / other.bytes || one.ms - other.ms,
      );
      timings.set(name, site.name, taken[taken.length >> 1], surveyedBy(name) ? 'survey' : 'read');
    }
  }
}
