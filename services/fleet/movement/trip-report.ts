import { Readable } from 'node:stream';
import { DateTime } from 'luxon';
import { csvStream } from '../../base/files/csv-writer.ts';
import type { Fences } from '../geofences/fences.ts';
import { showTrip } from './answers.ts';
import { episodesIn, rangeOf, type Subject } from './replay.ts';

const TRUCKS_AT_ONCE = 8;
const COLUMNS = [
  ...['truck', 'start', 'end', 'minutes', 'km'],
  ...['from', 'to'].flatMap((end) => [`${end}_lat`, `${end}_lon`, `${end}_geofence`]),
];

/** One row for each trip that starts in the range, so that consecutive reports count none twice. */
export function tripReport(
  subjects: AsyncIterable<Subject> | Subject[],
  asked: { from?: number; to?: number },
  fences: Fences,
  zone: string,
): AsyncIterable<string> {
  const local = (time: string | null): string | null =>
    time && DateTime.fromMillis(Date.parse(time), { zone }).toISO({ suppressMilliseconds: true });

  async function rowsOf(subject: Subject): Promise<unknown[][]> {
    const range = rangeOf(subject, asked);
    const { episodes, last } = await episodesIn(
      subject,
      range,
      ({ kind, start }) => kind === 'trip' && start.at >= range.from,
    );
    return episodes.map((trip) => {
      const { start, end, seconds, distance, from, to } = showTrip(trip, last, fences);
      const places = [from, to].flatMap(({ lat, lon, geofenceName }) => [lat, lon, geofenceName]);
      return [
        subject.tracker.truck,
        local(start),
        local(end),
        Math.round(seconds / 6) / 10,
        distance / 1000,
        ...places,
      ];
    });
  }
  return csvStream(COLUMNS, Readable.from(subjects).map(rowsOf, { concurrency: TRUCKS_AT_ONCE }));
}
