import type { FixInput } from '../../sdk/http/index.ts';
import { type Spot, tours } from './roads.ts';

export const TRUCKS = 90;

const MINUTE = 60_000;
const METRES_PER_DEGREE = 111_320;
// Spreads any number of trucks evenly over a tour.
const GOLDEN = 0.618034;
const KINDS = ['Reefer', 'Box truck', 'Tanker', 'Flatbed', 'Van'];

interface Leg {
  from: Spot;
  to: Spot;
  /** At `from`, before it sets off. */
  stopMs: number;
  driveMs: number;
}

export const truckId = (index: number): string => `truck-${String(index + 1).padStart(2, '0')}`;

export const labelOf = (truck: number): { id: string; name: string; tags: string[] } => ({
  id: truckId(truck),
  name: `${KINDS[truck % KINDS.length]} ${truck + 1}`,
  tags: [tours[truck % tours.length]!.name],
});

const offset = (from: Spot, to: Spot): [north: number, east: number] => [
  (to[0] - from[0]) * METRES_PER_DEGREE,
  (to[1] - from[1]) * METRES_PER_DEGREE * Math.cos((from[0] * Math.PI) / 180),
];

function legsOf(truck: number): Leg[] {
  const { towns } = tours[truck % tours.length]!;
  const order = Math.floor(truck / tours.length) % 2 ? towns.toReversed() : towns;
  // Each has its own bay at the depots, and its own pace; a few are too fast.
  const bay = ([lat, lon]: Spot): Spot => [lat + 0.004 * Math.sin(truck), lon + 0.007 * Math.cos(truck)];
  const speed = truck % 23 === 7 ? 25 : 17 + (truck % 5);
  return order.map(({ spot, isDepot }, index) => {
    const [from, to] = [bay(spot), bay(order[(index + 1) % order.length]!.spot)];
    const stopMinutes = truck % 11 === 3 ? 40 : 8 + (truck % 4);
    return {
      from,
      to,
      stopMs: isDepot ? stopMinutes * MINUTE : 0,
      driveMs: (Math.hypot(...offset(from, to)) / speed) * 1000,
    };
  });
}

const LEGS = Array.from({ length: TRUCKS }, (_none, truck) => legsOf(truck));

function placeAt(truck: number, at: number): Spot {
  const legs = LEGS[truck]!;
  const tourMs = legs.reduce((sum, { stopMs, driveMs }) => sum + stopMs + driveMs, 0);
  let left = (at + truck * GOLDEN * tourMs) % tourMs;
  const { from, to, driveMs } =
    legs.find(({ stopMs, driveMs }) => (left -= stopMs + driveMs) < 0) ?? legs.at(-1)!;
  const share = Math.max(0, 1 + left / driveMs);
  // Slower near the towns, and never quite straight.
  const progress = share - 0.035 * Math.sin(2 * Math.PI * share);
  const bend = 0.05 * Math.sin(Math.PI * progress) + 0.015 * Math.sin(3 * Math.PI * progress);
  const [north, east] = [to[0] - from[0], to[1] - from[1]];
  return [from[0] + north * progress + 0.6 * east * bend, from[1] + east * progress - 1.6 * north * bend];
}

/** Some phones are off for three hours in every thirteen. */
export const hasSignal = (truck: number, at: number): boolean =>
  truck % 6 !== 2 || (at / (60 * MINUTE) + truck) % 13 >= 3;

/** Where a truck is at a time. It depends on nothing else, so a restarted demo drives on without a jump. */
export function fixAt(truck: number, at: number): FixInput {
  const [lat, lon] = placeAt(truck, at);
  const [north, east] = offset([lat, lon], placeAt(truck, at + 1000));
  const heading = ((Math.atan2(east, north) * 180) / Math.PI + 360) % 360;
  return { at, lat, lon, speed: Math.hypot(north, east), heading, accuracy: 8 };
}
