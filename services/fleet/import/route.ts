import { z } from 'zod';
import type { Route } from '../../base/http/route.ts';
import { fileRoute } from '../../base/import/upload-route.ts';
import { piecesOf } from '../../base/pieces.ts';
import type { Fleet } from '../fleet.ts';
import { truckKey } from '../history/documents.ts';
import { CHUNK, trucksAmong } from '../trucks/scan.ts';
import { behindWindowNote, countBehindWindow } from './behind-window.ts';
import { openPositionFile, type PositionFile } from './read-positions.ts';
import { sendPositions } from './send-positions.ts';

const MAX_NAME_BYTES = 255;

const option = (meaning: string): z.ZodOptional<z.ZodString> =>
  z.string().max(2000).optional().describe(meaning);

const fileName = z
  .string()
  // Not a pattern in the OpenAPI document, whose readers seldom know lookaheads or Unicode classes.
  .refine((name) => /^(?!\.\.?$)[^/\\\p{Cc}]+$/u.test(name), "must be a file's name, without its folder")
  .refine((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES, `is longer than ${MAX_NAME_BYTES} bytes`);

const query = z.object({
  name: fileName.optional().describe("The file's name, which gives its format and a GPX file's truck."),
  timezone: option('The zone of times that have none.'),
  columns: option('The columns in order (lat,lon,truck,-,at), or by name (at=gps_time).'),
  truck: option('The truck, for a file that names none.'),
  speedUnit: option('m/s, km/h, mph or knots.'),
  dateOrder: option('dmy, mdy or ymd.'),
  format: option('csv, jsonl, geojson or gpx.'),
});

async function newestByTruck(fleet: Fleet, tenant: string, trucks: string[]): Promise<Map<string, number>> {
  const newest = new Map<string, number>();
  const keys = trucks.map((truck) => truckKey(tenant, truck));
  for (const some of piecesOf(keys, CHUNK))
    for (const { id, last } of await trucksAmong(fleet, tenant, {}, some)) newest.set(id, last.at);
  return newest;
}

export const importRoute = (fleet: Fleet): Route =>
  fileRoute({
    path: '/v1/locations/import',
    summary: 'Import positions from CSV, JSON Lines, GeoJSON or GPX',
    query,
    nameOf: ({ name }) => name,
    async take(path, options, tenant, watcher) {
      const open = (): Promise<PositionFile> => openPositionFile(path, options);
      const file = await open();
      const { counts, spans } = await sendPositions(
        file,
        { producer: fleet.platform.producer, tenant },
        watcher,
      );
      const stored = await newestByTruck(fleet, tenant, [...spans.keys()]);
      const behind = await countBehindWindow(open, spans, stored, fleet.window);
      return { ...counts, notes: [...file.notes, ...(behind > 0 ? [behindWindowNote(behind)] : [])] };
    },
  });
