import { linesOf } from '../kit/index.ts';
import { polygonsOf, type Shape } from './map/fences.ts';
import { circleAround, lonNear, metresBetween, type Place } from './map/geometry.ts';

/** A geofence as its fields hold it. The map writes into the same fields, so typing and drawing agree. */
export interface Draft {
  /** `fixed` has holes or several parts, which only the API can change. */
  kind: 'circle' | 'polygon' | 'fixed';
  lat: string;
  lon: string;
  radius: string;
  corners: string;
}

export const BLANK = { lat: '', lon: '', radius: '', corners: '' };
const CORNER = /^(-?\d+(?:\.\d+)?)\s*[,;\s]\s*(-?\d+(?:\.\d+)?)$/;

const degrees = (value: number): string => String(+value.toFixed(7));
const centreAt = ({ lat, lon }: Place): Pick<Draft, 'lat' | 'lon'> => ({
  lat: degrees(lat),
  lon: degrees(lonNear(lon, 0)),
});
const lineOf = (place: Place): string => Object.values(centreAt(place)).join(', ');

export function draftOf(shape: Shape = {}): Draft {
  const { circle, polygon } = shape;
  if (!polygon)
    return {
      ...BLANK,
      kind: 'circle',
      ...(circle && { ...centreAt(circle), radius: String(circle.radius) }),
    };
  const [outer, other] = polygonsOf(shape).flat();
  return other
    ? { ...BLANK, kind: 'fixed' }
    : { ...BLANK, kind: 'polygon', corners: outer!.slice(0, -1).map(lineOf).join('\n') };
}

export const unreadableLine = ({ corners }: Draft): string | undefined =>
  linesOf(corners).find((line) => !CORNER.test(line));

export const cornersOf = ({ corners }: Draft): Place[] =>
  linesOf(corners).flatMap((line) => {
    const [, lat, lon] = CORNER.exec(line) ?? [];
    return lat ? { lat: Number(lat), lon: Number(lon) } : [];
  });

const centreOf = ({ lat, lon }: Draft): Place | undefined =>
  lat && lon ? { lat: Number(lat), lon: Number(lon) } : undefined;

export function shapeOf(draft: Draft): Shape {
  const centre = centreOf(draft);
  if (draft.kind === 'circle') return { circle: centre && { ...centre, radius: Number(draft.radius) } };
  const ring = cornersOf(draft).map(({ lat, lon }) => [lon, lat]);
  if (String(ring[0]) !== String(ring.at(-1))) ring.push(ring[0]!);
  return ring.length > 0 ? { polygon: { type: 'Polygon', coordinates: [ring] } } : {};
}

/** What can be dragged: the corners, or a circle's centre and a point on its edge. */
export function handlesOf(draft: Draft): Place[] {
  if (draft.kind !== 'circle') return cornersOf(draft);
  const centre = centreOf(draft);
  if (!centre) return [];
  const edge = circleAround(centre, Number(draft.radius));
  return draft.radius ? [centre, edge[edge.length / 4]!] : [centre];
}

/** Moves a handle, or adds the one after the last. */
export function withHandle(draft: Draft, index: number, place: Place): Draft {
  if (draft.kind !== 'circle')
    return { ...draft, corners: cornersOf(draft).toSpliced(index, 1, place).map(lineOf).join('\n') };
  if (index === 0) return { ...draft, ...centreAt(place) };
  const metres = metresBetween(centreOf(draft)!, place);
  return { ...draft, radius: String(Math.max(1, Math.round(metres))) };
}
