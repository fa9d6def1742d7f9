import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { refuseFix, refuseTruck } from '../../schemas/locations.ts';
import {
  type FixInput,
  InvalidEventError,
  type KafkaProducer,
  type LocationReportInput,
  type Rejection,
  topics,
} from '../../sdk/index.ts';
import { acceptance, reject } from '../base/http/acceptance.ts';
import type { Caller } from '../base/http/caller.ts';
import { route, type Route } from '../base/http/route.ts';
import { isoTime, rejections } from '../base/http/shapes.ts';
import { derivedId } from '../base/ids.ts';
import type { Entrance } from '../base/job.ts';

// About 50 kB, far below what one record may hold.
const FIXES_PER_REPORT = 1000;
const ISO_TIME = z.regexes.datetime({ offset: true });

const position = z.object({
  truck: z.string().describe('Any text of up to 128 characters.'),
  at: isoTime.optional().describe('Default: the time of receipt.'),
  lat: z.number().min(-90).max(90),
  lon: z.number().min(-180).max(180),
  speed: z.number().optional().describe('Metres a second.'),
  heading: z.number().optional().describe('Degrees from north.'),
  accuracy: z.number().optional().describe('Metres.'),
});

const refuseOtherTruck = (truck: string, caller: Caller): string | undefined =>
  caller.truck !== undefined && caller.truck !== truck ? 'this key is for another truck' : undefined;

/** The truck and its fix, or why there is none. */
type Position = { truck: string; fix: FixInput } | string;

function readPosition(given: unknown, caller: Caller, now: number): Position {
  if (typeof given !== 'object' || given === null)
    return 'a position must be an object with truck, lat and lon';
  const {
    truck: id = caller.truck,
    at,
    lat,
    lon,
    speed,
    heading,
    accuracy,
  } = given as Record<string, unknown>;
  const truck = (Number.isSafeInteger(id) ? String(id) : id) as string;
  if (at != null && !(typeof at === 'string' && ISO_TIME.test(at))) {
    return 'the time must be ISO 8601 with its zone, such as 2027-01-31T12:00:00Z';
  }
  const fix = { at: at == null ? now : Date.parse(at), lat, lon, speed, heading, accuracy } as FixInput;
  return refuseTruck(truck) ?? refuseOtherTruck(truck, caller) ?? refuseFix(fix, now) ?? { truck, fix };
}

/** One report for each truck. */
export function toReports(
  positions: Position[],
  tenant: string,
  idempotencyKey?: string,
): LocationReportInput[] {
  const request = idempotencyKey ? derivedId('loc', tenant, idempotencyKey) : randomUUID();
  const reports: LocationReportInput[] = [];
  const open = new Map<string, FixInput[]>();

  for (const [index, read] of positions.entries()) {
    if (typeof read === 'string') continue;
    const fixes = open.get(read.truck);
    if (fixes && fixes.length < FIXES_PER_REPORT) fixes.push(read.fix);
    else {
      reports.push({ id: `${request}-${index}`, tenant, truck: read.truck, fixes: [read.fix] });
      open.set(read.truck, reports.at(-1)!.fixes);
    }
  }
  return reports;
}

export const sendReports = (
  producer: KafkaProducer,
  reports: LocationReportInput[],
  traceparent?: string,
): Promise<void> =>
  producer.sendAll(topics.locations, reports, { traceparent }).then((outcomes) => {
    for (const outcome of outcomes) if (outcome instanceof Error) throw outcome;
  });

export const locationsRoute = (producer: KafkaProducer): Route =>
  route({
    method: 'POST',
    path: '/v1/locations',
    summary: 'Send one position, or a list of them',
    access: 'send',
    forTrucks: true,
    body: z.union([position, z.array(position)]),
    unchecked: 'json',
    status: 202,
    answer: z.object({ accepted: z.int(), rejected: rejections }),
    idempotent: 'derived',
    // Not async, so that the positions are garbage while Kafka acknowledges them.
    handle({ body, caller, tenant, traceparent, idempotencyKey }) {
      const now = Date.now();
      const rejected: Rejection[] = [];
      const positions = (Array.isArray(body) ? body : [body]).map((given, index) => {
        const read = readPosition(given, caller, now);
        if (typeof read === 'string') reject(rejected, index, read);
        return read;
      });
      const reports = toReports(positions, tenant, idempotencyKey);
      const answer = acceptance(positions.length, rejected);
      return sendReports(producer, reports, traceparent).then(() => answer);
    },
  });

export const locationsEntrance: Entrance<LocationReportInput> = {
  topic: topics.locations,
  forTrucks: true,
  admit(report, caller) {
    const refusal = refuseOtherTruck(report.truck, caller);
    if (refusal) throw new InvalidEventError(refusal);
    return report;
  },
};
