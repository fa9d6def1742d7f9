import type { ParsedUrlQuery } from 'node:querystring';
import { z } from 'zod';
import type { FixInput } from '../../../sdk/index.ts';
import type { Route } from '../../base/http/route.ts';

/** A fix that is not checked yet, or why a message holds none. */
export type Reading = FixInput | string;

/** What a driver enters in the app, and a link that does it, where the app has one. */
export interface Setup {
  settings: Record<string, string>;
  link?: string;
  steps: string;
}

export interface PhoneApp extends Pick<Route, 'method' | 'keyIn' | 'content'> {
  id: string;
  name: string;
  /** What makes the app go on to its next message. */
  answer: unknown;
  /** Only documents the parameters: no message is refused for its form. */
  query?: z.ZodObject;
  read(body: string, query: ParsedUrlQuery): Reading[];
  setup(phone: { url: string; key: string; truck: string }): Setup;
}

export type Fields = Record<string, unknown>;

/** What a parked phone sends in place of positions. It is stored as a refusal's reason, and found by it. */
export const HEARTBEAT = 'a heartbeat or alarm without a position';

/** Documents an app's fields by their meanings. Any of them may be missing, and there may be others. */
export const described = (type: z.ZodType, meanings: Record<string, string>): z.ZodObject =>
  z.looseObject(
    Object.fromEntries(
      Object.entries(meanings).map(([name, meaning]) => [name, type.optional().describe(meaning)]),
    ),
  );

export const NOT_JSON = 'the body is not a JSON object';

export const fieldsOf = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {};

export function jsonOf(body: string): Fields | undefined {
  try {
    return body.trimStart().startsWith('{') ? (JSON.parse(body) as Fields) : undefined;
  } catch {
    return undefined;
  }
}

const numberOf = (value: unknown): number =>
  typeof value === 'number' || (typeof value === 'string' && value.trim()) ? Number(value) : NaN;

// As seconds this is in the year 5138, and as milliseconds in 1973.
const FIRST_IN_MILLISECONDS = 1e11;
const ISO_WITH_ZONE = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:?\d\d)$/;

function timeOf(value: unknown): number {
  if (typeof value === 'string' && ISO_WITH_ZONE.test(value)) return Date.parse(value);
  const number = numberOf(value);
  return Math.round(number < FIRST_IN_MILLISECONDS ? number * 1000 : number);
}

/** `speedUnit` is the app's unit in metres a second. */
export function fixOf({ at, lat, lon, speed, heading, accuracy }: Fields, speedUnit = 1): Reading {
  const time = at == null ? null : timeOf(at);
  if (Number.isNaN(time)) return 'the time is neither a Unix time nor ISO 8601 with its zone';
  return {
    at: time,
    lat: numberOf(lat),
    lon: numberOf(lon),
    speed: numberOf(speed) * speedUnit,
    heading: numberOf(heading),
    // Android gives 0 for an accuracy that it does not know.
    accuracy: numberOf(accuracy) || null,
  };
}
