import type { FixInput } from '../../sdk/http/index.ts';

export const TRUCKS = 40;

export const DEPOTS: Record<string, [lat: number, lon: number]> = {
  Amsterdam: [52.3676, 4.9041],
  Utrecht: [52.0907, 5.1214],
  Rotterdam: [51.9244, 4.4777],
  Eindhoven: [51.4416, 5.4697],
  Arnhem: [51.9851, 5.8987],
  Zwolle: [52.5168, 6.083],
  'The Hague': [52.0705, 4.3007],
};
const TOWNS = Object.values(DEPOTS);
const DRIVE_MS = 55 * 60_000;
const STOP_MS = 15 * 60_000;
const METRES_PER_DEGREE = 111_320;

export const truckId = (index: number): string => `truck-${String(index + 1).padStart(2, '0')}`;

function placeAt(truck: number, at: number): [lat: number, lon: number] {
  const clock = at + truck * 7 * 60_000;
  const leg = Math.floor(clock / (DRIVE_MS + STOP_MS));
  const progress = Math.min(1, (clock % (DRIVE_MS + STOP_MS)) / DRIVE_MS);
  const stride = 1 + (truck % (TOWNS.length - 1));
  const [from, to] = [leg, leg + 1].map((step) => TOWNS[(truck + step * stride) % TOWNS.length]!) as [
    [number, number],
    [number, number],
  ];
  // Each truck bends its own way, so that the tracks do not lie on top of each other.
  const bend =
    Math.sin(Math.PI * progress) * 0.012 * ((truck % 9) - 4) + Math.sin(7 * Math.PI * progress) * 0.004;
  return [from[0] + (to[0] - from[0]) * progress + bend, from[1] + (to[1] - from[1]) * progress - bend];
}

/** Where a truck is at a time. It depends on nothing else, so a restarted demo drives on without a jump. */
export function fixAt(truck: number, at: number): FixInput {
  const [lat, lon] = placeAt(truck, at);
  const [latThen, lonThen] = placeAt(truck, at + 1000);
  const north = (latThen - lat) * METRES_PER_DEGREE;
  const east = (lonThen - lon) * METRES_PER_DEGREE * Math.cos((lat * Math.PI) / 180);
  const heading = ((Math.atan2(east, north) * 180) / Math.PI + 360) % 360;
  return { at, lat, lon, speed: Math.hypot(north, east), heading, accuracy: 8 };
}
