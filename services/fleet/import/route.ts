import { z } from 'zod';
import type { Route } from '../../base/http/route.ts';
import { fileRoute } from '../../base/import/upload-route.ts';
import type { Fleet } from '../fleet.ts';
import { readTrucks } from '../trucks/scan.ts';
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

export const importRoute = (fleet: Fleet): Route =>
  fileRoute({
    path: '/v1/locations/import',
    summary: 'Import positions from CSV, JSON Lines, GeoJSON or GPX',
    query,
    nameOf: ({ name }) => name,
    async take(path, options, tenant, watcher) {
      const open = (): Promise<PositionFile> => openPositionFile(path, options);
      const file = await open();
      const stored = new Map((await readTrucks(fleet, tenant)).map(({ id, last }) => [id, last.at]));
      const { counts, spans } = await sendPositions(
        file,
        { producer: fleet.platform.producer, tenant },
        watcher,
      );
      const behind = await countBehindWindow(open, spans, stored, fleet.window);
      return { ...counts, notes: [...file.notes, ...(behind > 0 ? [behindWindowNote(behind)] : [])] };
    },
  });
