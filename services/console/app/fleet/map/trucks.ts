import type { LatLng, Map as LeafletMap } from 'leaflet';
import type { LiveTruck } from '../live.ts';
import { type Point, type State, STATES } from '../truck.ts';
import { RADIAN, spotOf } from './geometry.ts';
import type { Painter, Sheet } from './sheet.ts';

// By the number in view: up to these, trucks have names, and arrows.
const NAMED = 40;
const SHAPED = 500;
const REACH_PIXELS = 16;

/** An arrow if it has a heading, and otherwise a disc; hollow if silent, so that colour is not the only sign. */
function drawTruck(
  sheet: Sheet,
  x: number,
  y: number,
  state: State,
  heading: number | undefined,
  size: number,
): void {
  const { pen } = sheet;
  if (state === 'moving' && heading !== undefined) {
    const corner = (angle: number, length: number): void =>
      pen.lineTo(
        x + Math.sin((heading + angle) * RADIAN) * length,
        y - Math.cos((heading + angle) * RADIAN) * length,
      );
    pen.beginPath();
    corner(0, size * 1.7);
    corner(138, size * 1.6);
    corner(180, size * 0.55);
    corner(222, size * 1.6);
    pen.closePath();
  } else sheet.disc(x, y, state === 'silent' ? size * 0.7 : size * 0.9);
  sheet.stroke(state === 'silent' ? state : 'surface', state === 'silent' ? 4 : 3);
  sheet.fill(state === 'silent' ? 'surface' : state);
}

export const paintTrucks =
  (trucks: LiveTruck[]): Painter =>
  (sheet) => {
    const seen = trucks.filter(({ x, y }) => sheet.shows(sheet.x(x), sheet.y(y), REACH_PIXELS));
    const side = seen.length > 8 * SHAPED ? 3 : 5;
    for (const state of STATES.toReversed()) {
      sheet.pen.fillStyle = sheet.colour(state);
      for (const truck of seen) {
        if (truck.state !== state) continue;
        const [x, y] = [sheet.x(truck.x), sheet.y(truck.y)];
        if (seen.length > SHAPED)
          sheet.pen.fillRect(Math.round(x - side / 2), Math.round(y - side / 2), side, side);
        else drawTruck(sheet, x, y, state, truck.last.heading, 5);
        if (seen.length <= NAMED)
          sheet.label({ text: truck.name ?? truck.id, x: x + 12, y, ink: 'text', rank: 1 });
      }
    }
  };

/** The truck that the view is about. */
export const paintChosen =
  (point: Point, state: State, name?: string): Painter =>
  (sheet) => {
    const [x, y] = sheet.at(point);
    sheet.disc(x, y, 18);
    sheet.fill(state, '30');
    sheet.stroke(state, 1.5);
    drawTruck(sheet, x, y, state, point.heading, 7);
    if (name) sheet.label({ text: name, x: x + 23, y, ink: 'text', rank: 3 });
  };

export function truckAt(trucks: LiveTruck[], { lat, lng }: LatLng, map: LeafletMap): LiveTruck | undefined {
  const { x, y } = spotOf({ lat, lon: lng });
  let nearest: LiveTruck | undefined;
  let reach = REACH_PIXELS / map.getPixelWorldBounds().getSize().x;
  for (const truck of trucks) {
    const away = Math.hypot(truck.x - x - Math.round(truck.x - x), truck.y - y);
    if (away < reach) [nearest, reach] = [truck, away];
  }
  return nearest;
}
