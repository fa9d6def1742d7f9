import type { Point } from '../../../schemas/locations.ts';
import { csvStream } from '../../base/files/csv-writer.ts';
import { writeGpx } from './gpx.ts';

type Tracks = AsyncIterable<{ truck: string; points: Point[] }>;

export interface ExportFormat {
  contentType: string;
  write(tracks: Tracks): AsyncIterable<string>;
}

const CSV_COLUMNS = ['truck', 'at', 'lat', 'lon', 'speed', 'heading', 'accuracy'];

async function* csvRows(tracks: Tracks): AsyncIterable<unknown[][]> {
  for await (const { truck, points } of tracks) {
    yield points.map((p) => [truck, new Date(p.at), p.lat, p.lon, p.speed, p.heading, p.accuracy]);
  }
}

// Points and not lines: a line has no standard place for its times, and would draw across the gaps.
async function* writeGeoJson(tracks: Tracks): AsyncIterable<string> {
  yield '{"type":"FeatureCollection","features":[';
  let before = '\n';
  for await (const { truck, points } of tracks) {
    if (points.length === 0) continue;
    const features = points.map(({ at, lat, lon, speed, heading, accuracy }) =>
      JSON.stringify({
        type: 'Feature',
        geometry: { type: 'Point', coordinates: [lon, lat] },
        properties: { truck, at: new Date(at), speed, heading, accuracy },
      }),
    );
    yield before + features.join(',\n');
    before = ',\n';
  }
  yield '\n]}\n';
}

/** Each format streams one track at a time, and imports back as the same trucks and points. */
export const exportFormats: Record<'csv' | 'gpx' | 'geojson', ExportFormat> = {
  csv: { contentType: 'text/csv; charset=utf-8', write: (tracks) => csvStream(CSV_COLUMNS, csvRows(tracks)) },
  gpx: { contentType: 'application/gpx+xml', write: writeGpx },
  geojson: { contentType: 'application/geo+json', write: writeGeoJson },
};
