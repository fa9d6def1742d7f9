import type { Place } from '../trucks/area.ts';

export interface Moment extends Place {
  at: number;
}

/** A stretch of a truck's time. Those of one kind and subject never overlap. */
export interface Episode {
  kind: 'trip' | 'stop' | 'visit' | 'speeding' | 'long-stop';
  /** The id of a visit's geofence, or of the rule whose limit is passed. */
  subject?: string;
  start: Moment;
  end?: Moment;
  /** It was under way when first seen, so its start is not known. */
  found?: true;
  /** Of a trip, so far. */
  metres?: number;
  /** Of speeding, at its start. */
  speed?: number;
}

export const momentOf = ({ lat, lon }: Place, at: number): Moment => ({ at, lat, lon });
