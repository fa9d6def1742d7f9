import type { Map as LeafletMap } from 'leaflet';
import { colour } from '../../kit/index.ts';
import { type Place, type Spot, spotOf } from './geometry.ts';

export type Painter = (sheet: Sheet) => void;

interface Label {
  text: string;
  x: number;
  y: number;
  ink: string;
  /** The higher one gets the room. */
  rank: number;
  centred?: boolean;
}

const TILE_PIXELS = 256;
const LINE_HEIGHT = 15;
const LONGEST_LABEL = 28;
const MOST_LABELS = 300;

/** One frame of a map's canvas. Text that is drawn on it can only ever be text. */
export class Sheet {
  readonly map: LeafletMap;
  readonly pen: CanvasRenderingContext2D;
  readonly width: number;
  readonly height: number;
  /** The world's width in pixels. */
  readonly scale: number;
  readonly #centre: Spot;
  readonly #labels: Label[] = [];
  readonly #colours = new Map<string, string>();

  constructor(map: LeafletMap, pen: CanvasRenderingContext2D) {
    this.map = map;
    this.pen = pen;
    ({ x: this.width, y: this.height } = map.getSize());
    this.scale = TILE_PIXELS * 2 ** map.getZoom();
    const { x, y } = map.getPixelBounds().getCenter();
    this.#centre = { x: x / this.scale, y: y / this.scale };
  }

  /** In the copy of the world where `anchor` is nearest. The points of a shape share one, so that it never tears. */
  x(x: number, anchor = x): number {
    return (x - Math.round(anchor - this.#centre.x) - this.#centre.x) * this.scale + this.width / 2;
  }

  y(y: number): number {
    return (y - this.#centre.y) * this.scale + this.height / 2;
  }

  at(place: Place): [x: number, y: number] {
    const { x, y } = spotOf(place);
    return [this.x(x), this.y(y)];
  }

  shows(x: number, y: number, margin: number): boolean {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  colour(name: string): string {
    return this.#colours.get(name) ?? this.#colours.set(name, colour(name)).get(name)!;
  }

  trace(line: Spot[], anchor = line[0]?.x): void {
    line.forEach(({ x, y }, index) => this.pen[index ? 'lineTo' : 'moveTo'](this.x(x, anchor), this.y(y)));
  }

  stroke(ink: string, width: number, opacity = ''): void {
    this.pen.strokeStyle = this.colour(ink) + opacity;
    this.pen.lineWidth = width;
    this.pen.stroke();
  }

  fill(ink: string, opacity = ''): void {
    this.pen.fillStyle = this.colour(ink) + opacity;
    this.pen.fill('evenodd');
  }

  disc(x: number, y: number, radius: number): void {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** Drawn last, if there is room for it. */
  label(label: Label): void {
    this.#labels.push(label);
  }

  drawLabels(): void {
    const { pen } = this;
    const taken: { left: number; right: number; y: number }[] = [];
    pen.font = '550 11px "Inter Variable", sans-serif';
    pen.textBaseline = 'middle';
    pen.strokeStyle = this.colour('land');
    pen.lineWidth = 3;
    const labels = this.#labels.sort((one, other) => other.rank - one.rank).slice(0, MOST_LABELS);
    for (const { text: whole, x, y, ink, centred } of labels) {
      const text = whole.length > LONGEST_LABEL ? `${whole.slice(0, LONGEST_LABEL)}…` : whole;
      const { width } = pen.measureText(text);
      const left = centred ? x - width / 2 : x;
      const right = left + width + 4;
      if (left < 0 || right > this.width || !this.shows(this.width / 2, y, -LINE_HEIGHT / 2)) continue;
      if (
        taken.some((other) => left < other.right && right > other.left && Math.abs(y - other.y) < LINE_HEIGHT)
      )
        continue;
      taken.push({ left, right, y });
      pen.fillStyle = this.colour(ink);
      pen.strokeText(text, left, y);
      pen.fillText(text, left, y);
    }
  }
}
