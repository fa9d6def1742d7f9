import { z } from 'zod';
import type { Point } from '../../../schemas/locations.ts';
import { type Gate, tenantOf } from '../../base/http/caller.ts';
import { found } from '../../base/http/problem.ts';
import { Reply } from '../../base/http/reply.ts';
import { route, type Route } from '../../base/http/route.ts';
import { idParams, instant } from '../../base/http/shapes.ts';
import type { FindTenant, Platform } from '../../base/job.ts';
import { exportFormats } from '../export/formats.ts';
import { jumpsAmong } from '../movement/jumps.ts';
import { readTracks, readWindow } from './read.ts';
import { rebuildHistory } from './rebuild.ts';
import { pointShape, showPoint } from './show-point.ts';
import type { WindowSettings } from './window.ts';

export function historyRoutes(
  platform: Platform,
  window: WindowSettings,
  gate: Gate,
  findTenant: FindTenant,
): Route[] {
  const { db } = platform;
  async function knownWindow(tenant: string, truck: string): Promise<Point[]> {
    const points = await readWindow(db, window, tenant, truck);
    return found(points[0] && points, `truck ${JSON.stringify(truck)}`);
  }

  return [
    route({
      method: 'GET',
      path: '/v1/trucks/{id}/history',
      summary: "Read a truck's window, oldest first; from and to are inclusive",
      access: 'read',
      params: idParams,
      query: z
        .object({ from: instant.optional(), to: instant.optional() })
        .refine(({ from = 0, to = Infinity }) => from <= to, 'from is after to'),
      answer: z.object({ points: z.array(pointShape.extend({ jump: z.literal(true).optional() })) }),
      async handle({ tenant, params, query: { from = 0, to = Infinity } }) {
        const points = await knownWindow(tenant, params.id);
        const jumps = jumpsAmong(points);
        const show = (point: Point): object =>
          jumps.has(point) ? { ...showPoint(point), jump: true } : showPoint(point);
        return { points: points.filter(({ at }) => at >= from && at <= to).map(show) };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/export',
      summary: "Download all windows, or one truck's",
      access: 'read',
      query: z.object({
        format: z.enum(['csv', 'gpx', 'geojson']).default('csv'),
        truck: z.string().optional(),
      }),
      answer: Object.values(exportFormats).map(({ contentType }) => contentType),
      async handle({ tenant, query: { format, truck } }) {
        // Asked before the answer starts, while a missing truck or an outage can still get its status.
        await (truck === undefined ? db.command({ ping: 1 }) : knownWindow(tenant, truck));
        const writer = exportFormats[format];
        return Reply.download(
          `positions.${format}`,
          writer.contentType,
          writer.write(readTracks(db, window, tenant, truck)),
        );
      },
    }),
    route({
      method: 'GET',
      path: '/v1/window',
      summary: 'Read the length of a slot and of the window',
      access: 'any',
      answer: z.object({ slotSeconds: z.int(), slots: z.int() }),
      handle: () => window,
    }),
    route({
      method: 'POST',
      path: '/v1/ops/rebuild/history',
      summary: 'Restore windows from the topic, for one tenant or all',
      access: 'admin',
      body: z.strictObject({ tenant: z.string().optional() }),
      answer: z.object({ events: z.int(), fixes: z.int() }),
      async handle({ caller, body, gone }) {
        const tenant = body.tenant === undefined ? undefined : await tenantOf(caller, body.tenant, gate);
        return rebuildHistory(platform, window, findTenant, { tenant, signal: gone() });
      },
    }),
  ];
}
