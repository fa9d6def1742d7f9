import { Gauge } from 'prom-client';
import { z } from 'zod';
import type { Point } from '../../../schemas/locations.ts';
import { Reply } from '../../base/http/reply.ts';
import { route } from '../../base/http/route.ts';
import type { JobPart } from '../../base/job.ts';
import type { Fleet } from '../fleet.ts';
import { truckKey } from '../history/documents.ts';
import { truckId } from '../trucks/labels.ts';
import { scanTrucks, type Truck } from '../trucks/scan.ts';
import { Changes } from './changes.ts';
import { Feed } from './feed.ts';
import { streamTo } from './stream.ts';

export function createLive(fleet: Fleet): JobPart {
  const feed = new Feed(fleet.platform);
  new Gauge({
    name: 'milepost_live_readers',
    help: 'Open streams of live positions.',
    registers: [fleet.platform.metrics],
    collect() {
      this.set(feed.listeners);
    },
  });

  const live = route({
    method: 'GET',
    path: '/v1/locations/live',
    summary: 'Stream the trucks, and then their new positions, as server-sent events',
    access: 'read',
    query: z.object({ truck: truckId.optional() }),
    answer: ['text/event-stream'],
    async handle({ tenant, query: { truck: only }, incoming, gone }) {
      const signal = gone();
      const changes = new Changes();
      const drop = (): void => void incoming.socket.destroy();
      const take = (truck: string, point: Point): void => {
        if (only === undefined || truck === only) changes.add(truck, point);
      };
      // Before the stored positions are read, so that nothing falls in between.
      feed.listen({ tenant, take, end: drop }, signal);
      const rest = scanTrucks(fleet, tenant, {
        candidates: only === undefined ? undefined : () => Promise.resolve([truckKey(tenant, only)]),
      });
      // Before the answer starts, so that an outage gets its 503.
      const first = (await rest.next()).value as Truck[];

      return new Reply(200, streamTo({ first, rest, changes, drop, signal }), {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store',
        'x-accel-buffering': 'no',
      });
    },
  });
  return { routes: [live] };
}
