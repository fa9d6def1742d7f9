import type { Box } from '../trucks/area.ts';

/** Longitude and latitude, as in GeoJSON. */
export type Corner = [lon: number, lat: number, ...rest: number[]];
export type Ring = Corner[];

const nearest = (lon: number, to: number): number => lon + 360 * Math.round((to - lon) / 360);

/**
 * A polygon's rings on a flat map that runs on past ±180, with every edge going the short way round.
 * Repeated corners are left out.
 */
export function unwrap(rings: Ring[]): Ring[] {
  let middle = 0;
  return rings.map((ring, index) => {
    const flat: Ring = [];
    for (const [given, lat] of ring) {
      const before = flat.at(-1);
      const lon = nearest(given, before?.[0] ?? (index === 0 ? given : middle));
      if (lon !== before?.[0] || lat !== before[1]) flat.push([lon, lat]);
    }
    if (index === 0) middle = (boxOf(flat)[0] + boxOf(flat)[2]) / 2;
    return flat;
  });
}

export function boxOf(ring: Ring): Box {
  const [lons, lats] = [ring.map(([lon]) => lon), ring.map(([, lat]) => lat)];
  return [Math.min(...lons), Math.min(...lats), Math.max(...lons), Math.max(...lats)];
}

/** Whether a line due east from the point crosses the ring an odd number of times. */
export function inRing(ring: Ring, lon: number, lat: number): boolean {
  let inside = false;
  for (let index = 1; index < ring.length; index++) {
    const from = ring[index - 1]!;
    const to = ring[index]!;
    if (from[1] > lat === to[1] > lat) continue;
    if (lon < from[0] + ((lat - from[1]) / (to[1] - from[1])) * (to[0] - from[0])) inside = !inside;
  }
  return inside;
}

/** In square degrees. */
export function areaOf(ring: Ring): number {
  const strips = ring.slice(1).map(([lon, lat], index) => (lon - ring[index]![0]) * (lat + ring[index]![1]));
  return Math.abs(strips.reduce((sum, strip) => sum + strip, 0)) / 2;
}
