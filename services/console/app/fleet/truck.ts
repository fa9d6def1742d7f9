import { count } from '../kit/index.ts';
import type { Place } from './map/geometry.ts';

export interface Point extends Place {
  at: string;
  speed?: number;
  heading?: number;
  /** The truck cannot have been there. */
  jump?: true;
}

export interface Truck {
  id: string;
  name?: string;
  tags?: string[];
  last: Point;
}

export const STATES = ['moving', 'stopped', 'silent'] as const;
export type State = (typeof STATES)[number];

// As long as an offline rule waits by default.
export const SILENT_MS = 600_000;
const MOVING_SPEED = 1;

export const motionOf = ({ speed = 0 }: Point): State => (speed >= MOVING_SPEED ? 'moving' : 'stopped');

export const kmh = (speed: number): string => `${Math.round(speed * 3.6)} km/h`;

export const length = (metres: number): string =>
  metres < 1000
    ? `${Math.round(metres)} m`
    : `${metres < 100_000 ? +(metres / 1000).toFixed(1) : count(metres / 1000)} km`;

export const coordinates = ({ lat, lon }: Place): string => `${lat.toFixed(5)}, ${lon.toFixed(5)}`;
