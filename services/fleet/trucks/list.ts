import { z } from 'zod';
import { HttpError } from '../../base/http/problem.ts';
import { after, instant, type Page, paging, text, toPage } from '../../base/http/shapes.ts';
import { pointShape, showPoint } from '../history/show-point.ts';
import { boxShape, isInBox, metresBetween, placeShape } from './area.ts';
import { type Finder, scanBox, scanOutward } from './by-area.ts';
import { scanTrucks, type Truck } from './scan.ts';

export const truckQuery = z
  .object({
    search: z.string().max(200).optional().describe('Words that are all part of the id or the name.'),
    tag: text(100).optional(),
    at: instant.optional().describe('Gives the last positions at this time.'),
    box: boxShape.optional().describe('west,south,east,north'),
    near: placeShape.optional().describe('lat,lon. Puts the nearest first.'),
    radius: z.coerce.number().positive().optional().describe('Metres from near.'),
    ...paging,
    // A map takes the whole fleet at once.
    limit: z.coerce.number().int().min(1).max(10_000).default(100),
  })
  .refine(({ near, radius }) => near || !radius, { path: ['radius'], error: 'needs near=lat,lon' });

type TruckQuery = z.infer<typeof truckQuery>;

export const truckShape = z.looseObject({
  id: z.string(),
  name: z.string().optional(),
  tags: z.array(z.string()).optional(),
  last: pointShape,
});

export const showTruck = (truck: Truck): object => ({ ...truck, last: showPoint(truck.last) });

async function byId(finder: Finder, query: TruckQuery): Promise<Page<object>> {
  const { box, limit } = query;
  const trucks: Truck[] = [];
  const scan = { ...query, after: after(query), expected: limit + 1 };
  for await (const chunk of box ? scanBox(finder, box, scan) : scanTrucks(finder.fleet, finder.tenant, scan))
    if (trucks.push(...chunk) > limit) break;
  return toPage(trucks, limit, ({ id }) => id, showTruck);
}

async function nearestFirst(finder: Finder, query: TruckQuery): Promise<Page<object>> {
  const { near, radius = Infinity, box, tag, search, at, limit } = query;
  const [, distance, id] = /^(-?\d+) (.*)$/s.exec(after(query) ?? '-1 ') ?? [];
  if (id === undefined) throw new HttpError(400, 'cursor: pass the "next" of the page before.');
  const before = { distance: Number(distance), id };
  const order = (one: typeof before, other: typeof before): number =>
    one.distance - other.distance || Number(one.id > other.id) - Number(one.id < other.id);

  let nearest: (Truck & { distance: number })[] = [];
  // A metre more on each side, since distances are rounded.
  const ring = { near: near!, from: Math.max(0, before.distance - 1), to: radius + 1 };
  for await (const { trucks, reached } of scanOutward(finder, ring, {
    tag,
    search,
    at,
    expected: limit + 1,
  })) {
    const more = trucks
      .map((truck) => ({ ...truck, distance: Math.round(metresBetween(near!, truck.last)) }))
      .filter(
        (truck) => truck.distance <= radius && (!box || isInBox(truck.last, box)) && order(truck, before) > 0,
      );
    nearest = nearest
      .concat(more)
      .sort(order)
      .slice(0, limit + 1);
    if (nearest.length > limit && nearest[limit]!.distance + 1 < reached) break;
  }
  return toPage(nearest, limit, (truck) => `${truck.distance} ${truck.id}`, showTruck);
}

export const listTrucks = (finder: Finder, query: TruckQuery): Promise<Page<object>> =>
  (query.near ? nearestFirst : byId)(finder, query);
