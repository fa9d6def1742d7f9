import { latLng } from 'leaflet';

export interface Place {
  lat: number;
  lon: number;
}

/** Web Mercator, with the world from 0 to 1. */
export interface Spot {
  x: number;
  y: number;
}

const EARTH_RADIUS = 6_371_008.8;
export const RADIAN = Math.PI / 180;
const MAX_LATITUDE = 85.05;
const CIRCLE_CORNERS = 72;

export function spotOf({ lat, lon }: Place): Spot {
  const sine = Math.sin(Math.max(-MAX_LATITUDE, Math.min(MAX_LATITUDE, lat)) * RADIAN);
  return { x: lon / 360 + 0.5, y: 0.5 - Math.atanh(sine) / (2 * Math.PI) };
}

export const metresBetween = (one: Place, other: Place): number =>
  latLng(one.lat, one.lon).distanceTo([other.lat, other.lon]);

/** The same meridian, as the number that is nearest to `near`. */
export const lonNear = (lon: number, near: number): number => lon - 360 * Math.round((lon - near) / 360);

/** A line whose every step goes the short way round, also across the antimeridian. */
export function unbroken<Point extends Place>(line: Point[]): Point[] {
  let last = line[0]?.lon ?? 0;
  return line.map((point) => ({ ...point, lon: (last = lonNear(point.lon, last)) }));
}

/** The corners of a box round the places: across the antimeridian, if that is narrower. */
export function boxAround(places: Place[]): [[number, number], [number, number]] {
  const span = (values: number[]): [number, number] => [
    values.reduce((one, other) => Math.min(one, other)),
    values.reduce((one, other) => Math.max(one, other)),
  ];
  const [south, north] = span(places.map(({ lat }) => lat));
  const usual = span(places.map(({ lon }) => lonNear(lon, 0)));
  const across = span(places.map(({ lon }) => lonNear(lon, 180)));
  const [west, east] = across[1] - across[0] < usual[1] - usual[0] - 1 ? across : usual;
  return [
    [south, west],
    [north, east],
  ];
}

/** The points at `radius` metres, clockwise from north. */
export function circleAround(centre: Place, radius: number): Place[] {
  const [lat, reach] = [centre.lat * RADIAN, radius / EARTH_RADIUS];
  return Array.from({ length: CIRCLE_CORNERS }, (_none, corner) => {
    const bearing = (2 * Math.PI * corner) / CIRCLE_CORNERS;
    const sine = Math.sin(lat) * Math.cos(reach) + Math.cos(lat) * Math.sin(reach) * Math.cos(bearing);
    const east = Math.atan2(
      Math.sin(bearing) * Math.sin(reach) * Math.cos(lat),
      Math.cos(reach) - Math.sin(lat) * sine,
    );
    return { lat: Math.asin(sine) / RADIAN, lon: centre.lon + east / RADIAN };
  });
}
