import { type Coords, type DoneCallback, GridLayer } from 'leaflet';
import { colour } from '../../kit/index.ts';

/** From vite-land-tiles.js. */
declare const LAND_TILES: { prefix: string; levels: number[]; extent: number };

// Nearer than this, the outlines are too coarse: they would put a harbour's trucks in the sea.
const MAX_ZOOM = 10;
const TILE_PIXELS = 256;

const loaded = new Map<string, Promise<Path2D[]>>();

const pathOf = (rings: number[][]): Path2D =>
  new Path2D(rings.map(([x, y, ...steps]) => `M${x} ${y}l${steps.join(' ')}z`).join(''));

function outlines(name: string): Promise<Path2D[]> {
  if (!loaded.has(name)) {
    const paths = fetch(`/${LAND_TILES.prefix}-${name}.json`).then(async (answer) =>
      ((await answer.json()) as number[][][]).map(pathOf),
    );
    loaded.set(name, paths);
    paths.catch(() => loaded.delete(name));
  }
  return loaded.get(name)!;
}

async function drawTile(canvas: HTMLCanvasElement, { x, y, z }: Coords): Promise<void> {
  const level = LAND_TILES.levels.findLast((each) => each <= z)!;
  const parts = 2 ** (z - level);
  const paths = await outlines(`${level}-${Math.floor(x / parts)}-${Math.floor(y / parts)}`);
  const { width } = canvas;
  const scale = (width * parts) / LAND_TILES.extent;
  const pen = canvas.getContext('2d')!;
  pen.fillStyle = colour('water');
  pen.fillRect(0, 0, width, width);
  pen.setTransform(scale, 0, 0, scale, -(x % parts) * width, -(y % parts) * width);
  Object.assign(pen, {
    fillStyle: colour('land'),
    strokeStyle: colour('border'),
    lineWidth: devicePixelRatio / scale,
    lineJoin: 'round',
  });
  for (const path of paths) pen.fill(path, 'evenodd');
  for (const path of paths) pen.stroke(path);
}

/** Coasts and borders from the instance itself, for a map without a tile server. */
export class Land extends GridLayer {
  constructor() {
    super({ maxZoom: MAX_ZOOM + 0.49, className: 'land' });
  }

  protected override createTile(coords: Coords, done: DoneCallback): HTMLElement {
    const canvas = document.createElement('canvas');
    canvas.width = canvas.height = Math.round(TILE_PIXELS * devicePixelRatio);
    drawTile(canvas, coords).then(
      () => done(undefined, canvas),
      (error: Error) => done(error, canvas),
    );
    return canvas;
  }
}
