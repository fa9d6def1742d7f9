import { perform, readsOf, requestsOf, surveyedBy } from '../../support/every-read.js';
import { median } from '../measure.js';
import { HOT_TRUCK } from './fill.js';

const PAGE = 100;
const MOST_ROUNDS = 25;
const MS_PER_READ = 400;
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

/** The instances take turns, so that whatever else the machine does slows both alike. */
export async function timeReads(sites, timings) {
  const reads = await Promise.all(sites.map(readsOn));
  for (const [index, { name }] of reads[0].entries()) {
    const samples = sites.map(() => []);
    const deadline = performance.now() + MS_PER_READ;
    const goesOn = (round) =>
      round < MOST_ROUNDS && (performance.now() < deadline || (round < 3 && samples[1][0].ms < 1000));
    for (let round = 0; goesOn(round); round++)
      for (const [side, { instance }] of sites.entries())
        samples[side].push(await perform(instance.url, reads[side][index], MS_PER_DOWNLOAD));
    for (const [side, site] of sites.entries()) {
      const timing = { ms: median(samples[side].map(({ ms }) => ms)), bytes: samples[side][0].bytes };
      timings.set(name, site.name, timing, surveyedBy(name) ? 'survey' : 'read');
    }
  }
}
