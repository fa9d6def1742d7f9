import { z } from 'zod';
import type { Client, Flow, GroupReport } from '../../sdk/index.ts';
import { route, type Route } from '../base/http/route.ts';
import { pageOf } from '../base/http/shapes.ts';
import { group, groupParams, inBrief } from './group-routes.ts';
import { rateOf, ratesOf, type Reading } from './rates.ts';
import { topicReport } from './topic-routes.ts';
import type { Traffic } from './traffic.ts';

/** The built-in groups, with the topics that each writes to. */
export interface BuiltInFlow extends Flow {
  groups: (Flow['groups'][number] & { writes: string[] })[];
}

const rate = z.number().describe('Records a second.');
const readings = ({ samples }: GroupReport, total: 'committed' | 'end'): Reading[] =>
  samples.map((sample) => [sample.at, sample[total]]);

export function flowRoutes(client: Client, flow: BuiltInFlow, traffic: Traffic): Route[] {
  const builtIn = new Map(flow.groups.map(({ name, writes }) => [name, writes]));
  return [
    route({
      method: 'GET',
      path: '/v1/ops/flow',
      summary: 'Read the topics and groups with their rates, and the recent traffic',
      access: 'admin',
      answer: z.object({
        topics: z.array(topicReport.extend({ rate })),
        groups: z.array(group.extend({ rate, builtIn: z.boolean(), writes: z.array(z.string()) })),
        history: z.array(z.object({ at: z.iso.datetime(), rate })),
      }),
      async handle() {
        const admin = await client.admin();
        const [now, groups] = await Promise.all([
          admin.topics().then((topics) => traffic.note(topics)),
          admin.groups.list(),
        ]);
        return {
          ...now,
          groups: groups.map((report) => {
            const writes = builtIn.get(report.name);
            return {
              ...inBrief(report),
              rate: rateOf(readings(report, 'committed')),
              builtIn: !!writes,
              writes: writes ?? [],
            };
          }),
        };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/ops/groups/{group}/trend',
      summary: "List a group's recent lag and rates, oldest first",
      access: 'admin',
      params: groupParams,
      answer: pageOf(
        z.object({ at: z.iso.datetime(), lag: z.int(), arrived: rate.nullable(), handled: rate.nullable() }),
      ),
      async handle({ params }) {
        const report = await (await client.admin()).groups.describe(params.group);
        const [arrived, handled] = [ratesOf(readings(report, 'end')), ratesOf(readings(report, 'committed'))];
        const items = report.samples.map(({ at, lag }, index) => ({
          at: new Date(at),
          lag,
          arrived: arrived[index - 1] ?? null,
          handled: handled[index - 1] ?? null,
        }));
        return { items, next: null };
      },
    }),
  ];
}
