import Flatbush from 'flatbush';
import { areaOf, boxOf, type Corner, inRing, type Ring, unwrap } from './rings.ts';

interface Edge {
  ring: number;
  index: number;
  from: Corner;
  to: Corner;
}

// About a hundredth of a square metre.
const LEAST_AREA = 1e-12;

const nameOf = (ring: number): string => (ring === 0 ? 'the outer ring' : `hole ${ring}`);

const sideOf = ({ from, to }: Edge, [lon, lat]: Corner): number =>
  Math.sign((to[0] - from[0]) * (lat - from[1]) - (to[1] - from[1]) * (lon - from[0]));

/** For edges whose boxes overlap: below 0 they cross, at 0 they touch, and above 0 they are apart. */
const clearance = (one: Edge, other: Edge): number =>
  Math.max(sideOf(one, other.from) * sideOf(one, other.to), sideOf(other, one.from) * sideOf(other, one.to));

function refuseCrossing(rings: Ring[]): string | undefined {
  const edges = rings.flatMap((corners, ring) =>
    corners.slice(1).map((to, index): Edge => ({ ring, index, from: corners[index]!, to })),
  );
  const boxes = edges.map(({ from, to }) => boxOf([from, to]));
  const near = new Flatbush(edges.length);
  for (const box of boxes) near.add(...box);
  near.finish();

  for (const [place, edge] of edges.entries()) {
    for (const found of near.search(...boxes[place]!)) {
      if (found <= place) continue;
      const other = edges[found]!;
      const apart = other.index - edge.index;
      const neighbours = apart === 1 || apart === rings[edge.ring]!.length - 2;
      const same = other.ring === edge.ring;
      if (same ? neighbours || clearance(edge, other) > 0 : clearance(edge, other) >= 0) continue;
      const what = same ? 'crosses or touches itself' : `crosses ${nameOf(other.ring)}`;
      return `${nameOf(edge.ring)} ${what} on the edge from [${edge.from.join(', ')}]; list the corners in their order along the border`;
    }
  }
  return undefined;
}

/** Why the rings of a GeoJSON polygon enclose no clear area, if they do not. Either winding will do. */
export function refusePolygon(given: Ring[]): string | undefined {
  const rings = unwrap(given);
  for (const [index, ring] of rings.entries()) {
    const [first, last] = [given[index]![0]!, given[index]!.at(-1)!];
    if (first[0] !== last[0] || first[1] !== last[1])
      return `${nameOf(index)} is not closed; repeat its first position at the end`;
    if (ring[0]![0] !== ring.at(-1)![0]) return `${nameOf(index)} goes round a pole; use a circle there`;
    if (ring.length < 4) return `${nameOf(index)} has fewer than three different corners`;
  }
  const crossing = refuseCrossing(rings);
  if (crossing) return crossing;

  const flat = rings.findIndex((ring) => areaOf(ring) < LEAST_AREA);
  if (flat >= 0) return `${nameOf(flat)} has no area; its corners lie on one line`;
  const stray = rings.findIndex(
    (ring, index) => index > 0 && !ring.some(([lon, lat]) => inRing(rings[0]!, lon, lat)),
  );
  return stray < 0
    ? undefined
    : `${nameOf(stray)} lies outside the outer ring; use a MultiPolygon for several areas`;
}
