import { useMemo } from 'preact/hooks';
import { api, type Load, useLoad } from '../../kit/index.ts';
import { circleAround, type Place, type Spot, spotOf, unbroken } from './geometry.ts';
import type { Painter } from './sheet.ts';

type Rings = number[][][];

export interface Shape {
  circle?: Place & { radius: number };
  polygon?: { type: 'Polygon'; coordinates: Rings } | { type: 'MultiPolygon'; coordinates: Rings[] };
}

export interface Geofence extends Shape {
  id: string;
  name: string;
}

interface Outline {
  name?: string;
  rings: Spot[][];
  middle: Spot;
  /** Half its height or width, whichever is more. */
  reach: number;
  top: number;
}

const LEAST_RADIUS = 4;
// With more in view, small ones are plain marks without names.
const FEW = 150;

/** Each polygon's rings, the outer one first. */
export function polygonsOf({ circle, polygon }: Shape): Place[][][] {
  if (circle) return [[circleAround(circle, circle.radius)]];
  if (!polygon) return [];
  return (polygon.type === 'Polygon' ? [polygon.coordinates] : polygon.coordinates).map((rings) =>
    rings.map((ring) => unbroken(ring.map(([lon, lat]) => ({ lat: lat!, lon: lon! })))),
  );
}

function outlineOf(polygon: Place[][], name?: string): Outline {
  const rings = polygon.map((ring) => ring.map(spotOf));
  const [xs, ys] = [rings[0]!.map(({ x }) => x), rings[0]!.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
  return { name, rings, middle, top, reach: Math.max(right - left, bottom - top) / 2 };
}

export function paintFences(fences: (Shape & { name?: string })[], ink = 'series-2'): Painter {
  const outlines = fences.flatMap((fence) =>
    polygonsOf(fence).map((polygon) => outlineOf(polygon, fence.name)),
  );
  return (sheet) => {
    const { pen, scale } = sheet;
    const seen = outlines.filter(({ middle, reach }) =>
      sheet.shows(sheet.x(middle.x), sheet.y(middle.y), reach * scale),
    );
    for (const { name, rings, middle, reach, top } of seen) {
      const [x, y, small] = [sheet.x(middle.x), sheet.y(middle.y), reach * scale < LEAST_RADIUS];
      if (small && seen.length > FEW) {
        pen.fillStyle = `${sheet.colour(ink)}66`;
        pen.fillRect(x - 2, y - 2, 4, 4);
        continue;
      }
      if (small) sheet.disc(x, y, LEAST_RADIUS);
      else {
        pen.beginPath();
        for (const ring of rings) {
          sheet.trace(ring, middle.x);
          pen.closePath();
        }
      }
      sheet.fill(ink, '22');
      sheet.stroke(ink, 1.5, 'cc');
      if (name)
        sheet.label({
          text: name,
          x,
          y: Math.min(sheet.y(top), y - 8) - 9,
          ink: 'fence-name',
          rank: 2,
          centred: true,
        });
    }
  };
}

export const useGeofences = (): Load<Geofence[]> =>
  useLoad((signal) => api.all<Geofence>('/v1/geofences', {}, signal), []);

export const useFencePainter = (fences: Geofence[] | undefined, except?: string): Painter =>
  useMemo(() => paintFences(fences?.filter(({ id }) => id !== except) ?? []), [fences, except]);
