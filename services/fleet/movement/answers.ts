import { z } from 'zod';
import { isoTime } from '../../base/http/shapes.ts';
import type { Fences } from '../geofences/fences.ts';
import type { Episode, Moment } from './episode.ts';

export const geofenceLabel = { geofence: z.string().nullable(), geofenceName: z.string().nullable() };

const place = z.object({ lat: z.number(), lon: z.number(), ...geofenceLabel });
const times = z.object({
  start: isoTime,
  end: isoTime.nullable().describe('Null while it is under way.'),
  seconds: z.number().describe('Up to the end, or else the last fix.'),
});

export const tripShape = times.extend({ distance: z.int().describe('Metres.'), from: place, to: place });
export const stopShape = times.extend(place.shape);
export const visitShape = times.extend(geofenceLabel);

/** `last` is the truck's last believed fix. */
export type Show<Shape> = (episode: Episode, last: Moment, fences: Fences) => z.infer<Shape>;

const showPlace = (moment: Moment, fences: Fences): z.infer<typeof place> => ({
  lat: moment.lat,
  lon: moment.lon,
  ...fences.label(fences.around(moment)[0]),
});

const showTimes = ({ start, end }: Episode, last: Moment): z.infer<typeof times> => ({
  start: new Date(start.at).toISOString(),
  end: end ? new Date(end.at).toISOString() : null,
  seconds: ((end ?? last).at - start.at) / 1000,
});

export const showTrip: Show<typeof tripShape> = (trip, last, fences) => ({
  ...showTimes(trip, last),
  distance: Math.round(trip.metres!),
  from: showPlace(trip.start, fences),
  to: showPlace(trip.end ?? last, fences),
});

export const showStop: Show<typeof stopShape> = (stop, last, fences) => ({
  ...showTimes(stop, last),
  ...showPlace(stop.start, fences),
});

export const showVisit: Show<typeof visitShape> = (visit, last, fences) => ({
  ...showTimes(visit, last),
  ...fences.label(visit.subject),
});
