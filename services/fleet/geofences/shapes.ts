import { z } from 'zod';
import { text } from '../../base/http/shapes.ts';
import { refusePolygon } from './refuse-polygon.ts';
import type { Ring } from './rings.ts';

const MOST_CORNERS = 5000;
const ORDER = 'GeoJSON has longitude first';

const within = (limit: number, error: string): z.ZodNumber => z.number().min(-limit, error).max(limit, error);

const corner = z.tuple(
  [within(180, 'the longitude is outside ±180'), within(90, `the latitude is outside ±90; ${ORDER}`)],
  z.number(),
);
const rings = z
  .array(z.array(corner).min(4, 'a ring needs at least four positions, of which the last repeats the first'))
  .min(1, 'a polygon needs an outer ring');

const geometry = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('Polygon'), coordinates: rings }),
    z.object({ type: z.literal('MultiPolygon'), coordinates: z.array(rings).min(1) }),
  ],
  'must be a GeoJSON Polygon or MultiPolygon; of a Feature, give its geometry',
);

export const polygonsOf = (given: z.infer<typeof geometry>): Ring[][] =>
  given.type === 'Polygon' ? [given.coordinates] : given.coordinates;

const polygon = geometry.check(({ value, issues }) => {
  if (issues.length > 0) return;
  const polygons = polygonsOf(value);
  const message =
    polygons.flat(2).length > MOST_CORNERS
      ? `has more than ${MOST_CORNERS} positions; simplify it`
      : polygons.map(refusePolygon).find(Boolean);
  if (message) issues.push({ code: 'custom', message, input: value });
});

const circle = z.strictObject({
  lat: within(90, 'is outside ±90'),
  lon: within(180, 'is outside ±180'),
  radius: z.number().min(1).max(1_000_000).describe('Metres.'),
});

export const geofenceFields = z
  .strictObject({ name: text(200), circle: circle.optional(), polygon: polygon.optional() })
  .refine((fields) => !fields.circle !== !fields.polygon, 'give either a circle or a polygon');

export type GeofenceFields = z.infer<typeof geofenceFields>;
