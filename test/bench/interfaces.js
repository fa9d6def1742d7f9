// Times every route, command and SDK call on a small instance, and on one ten times the design's size.
import { startProviderStandIns } from '../../services/demo/stand-ins/providers.ts';
import { startInstance } from '../support/instance.js';
import { startPartner } from '../support/partner.js';
import { timeCommands } from './interfaces/commands.js';
import { allInterfaces } from './interfaces/coverage.js';
import { fill, SIZES } from './interfaces/fill.js';
import { timeReads } from './interfaces/reads.js';
import { timeRegistry } from './interfaces/registry.js';
import { timeSdk } from './interfaces/sdk.js';
import { timeHelp, timeShard, timeStarts } from './interfaces/starts.js';
import { Timings } from './interfaces/timings.js';
import { timeWrites } from './interfaces/writes.js';
import { note, ratio, secondsOf } from './measure.js';

export default async function interfaces(later) {
  // First: a large process takes long to start another, which would hide the difference.
  const help = await timeHelp();
  const [providers, partner] = await Promise.all([startProviderStandIns(), startPartner()]);
  later(providers.close);
  later(partner.stop);
  const env = { ...providers.env, MILEPOST_ALLOW_HOSTS: '127.0.0.1', LOG_LEVEL: 'warn' };
  const timings = new Timings();
  const step = async (label, work) => note(label, await secondsOf(work), 's');

  const sites = [];
  for (const [name, size] of Object.entries(SIZES)) {
    const instance = await startInstance({ env });
    later(() => instance.remove());
    const site = { name, size, instance, env, url: partner.url, time: timings.of(name) };
    await step(`filling the ${name} instance`, async () => sites.push({ ...site, ...(await fill(site)) }));
  }

  await step('timing the reads', () => timeReads(sites, timings));
  timings.print('read', 'survey');
  for (const part of [timeRegistry, timeSdk, timeCommands, timeWrites])
    for (const site of sites) await step(`${part.name}, ${site.name}`, () => part(site));
  const expected = await allInterfaces(sites[0]);
  for (const { instance } of sites) await instance.up.stop();

  const up = [];
  for (const site of sites) up.push(await timeStarts(site));
  await timeShard(sites[0]);

  timings.print('once');
  const missed = expected.filter((name) => !timings.has(name));
  if (missed.length > 0) throw new Error(`The benchmark does not time: ${missed.join(', ')}.`);
  return {
    ratios: {
      reads: ratio(timings.worst('read'), 0.5),
      surveys: ratio(timings.worst('survey'), 0.5),
      help: ratio(help, 0.33),
      up: ratio(Math.min(...up), 0.5),
    },
  };
}
