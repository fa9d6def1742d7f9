import Flatbush from 'flatbush';
import type { Defined } from '../definitions.ts';
import { type Box, EARTH_RADIUS, isWithin, type Place, RADIAN } from '../trucks/area.ts';
import { areaOf, boxOf, inRing, type Ring, unwrap } from './rings.ts';
import { type GeofenceFields, polygonsOf } from './shapes.ts';

/** A circle, or one polygon of a geofence. */
interface Area {
  box: Box;
  /** In square degrees. */
  size: number;
  corners: number;
  has(place: Place): boolean;
}

const NONE: readonly string[] = [];

function circleArea(centre: Place & { radius: number }): Area {
  const { lat, lon, radius } = centre;
  const angle = radius / EARTH_RADIUS;
  const tall = angle / RADIAN;
  const overPole = Math.abs(lat) + tall >= 90;
  const wide = overPole ? 180 : Math.asin(Math.sin(angle) / Math.cos(lat * RADIAN)) / RADIAN;
  return {
    box: [lon - wide, lat - tall, lon + wide, lat + tall],
    size: Math.PI * tall * wide,
    corners: 4,
    has: (place) => isWithin(radius, centre, place),
  };
}

function polygonArea(rings: Ring[]): Area {
  const [outer, ...holes] = unwrap(rings) as [Ring, ...Ring[]];
  return {
    box: boxOf(outer),
    size: areaOf(outer),
    corners: rings.flat().length,
    has: ({ lat, lon }) => inRing(outer, lon, lat) && !holes.some((hole) => inRing(hole, lon, lat)),
  };
}

/** A tenant's geofences, ready to be asked about a great many places. */
export class Fences {
  readonly #names: Map<string, string>;
  /** Smallest first. An area that reaches past ±180 is here twice, once for each side. */
  readonly #areas: (Area & { id: string; shift: number })[];
  readonly #index?: Flatbush;
  readonly corners: number;

  constructor(geofences: Defined<GeofenceFields>[]) {
    this.#names = new Map(geofences.map(({ id, name }) => [id, name]));
    this.#areas = geofences
      .flatMap(({ id, circle, polygon }) =>
        (circle ? [circleArea(circle)] : polygonsOf(polygon!).map(polygonArea)).flatMap((area) =>
          [-360, 0, 360]
            .filter((shift) => area.box[0] - shift <= 180 && area.box[2] - shift >= -180)
            .map((shift) => ({ ...area, id, shift })),
        ),
      )
      .sort((one, other) => one.size - other.size || (one.id < other.id ? -1 : 1));
    this.corners = this.#areas.reduce((sum, { corners }) => sum + corners, 0);
    if (this.#areas.length === 0) return;

    this.#index = new Flatbush(this.#areas.length);
    for (const { box, shift } of this.#areas) this.#index.add(box[0] - shift, box[1], box[2] - shift, box[3]);
    this.#index.finish();
  }

  /** The ids of the geofences that a place is in, smallest first. */
  around({ lat, lon }: Place): readonly string[] {
    const near = this.#index?.search(lon, lat, lon, lat);
    if (!near?.length) return NONE;
    const ids: string[] = [];
    for (const index of near.sort((one, other) => one - other)) {
      const area = this.#areas[index]!;
      if (!ids.includes(area.id) && area.has({ lat, lon: lon + area.shift })) ids.push(area.id);
    }
    return ids;
  }

  /** The fields that name a geofence in an event or an answer. */
  label(id: string | undefined): { geofence: string | null; geofenceName: string | null } {
    return { geofence: id ?? null, geofenceName: this.#names.get(id ?? '') ?? null };
  }
}
