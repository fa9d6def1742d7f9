import { DomUtil, type Map as LeafletMap } from 'leaflet';
import { type Painter, Sheet } from './sheet.ts';

export interface Overlay {
  /** Draws at the next frame, and again whenever the map moves. */
  show(painters: Painter[]): void;
  stop(): void;
}

// The canvas moves with a drag by itself, and is drawn again only for what comes into view.
const WHILE_MOVING_MS = 100;

/** One canvas for all that is on the map. An element or a Leaflet layer for each truck would not keep up. */
export function addOverlay(map: LeafletMap): Overlay {
  const canvas = DomUtil.create('canvas', 'leaflet-zoom-animated', map.getPane('overlayPane'));
  const pen = canvas.getContext('2d')!;
  let painters: Painter[] = [];
  let frame = 0;
  let zooming = false;
  let drawnAt = 0;
  let drawn = { corner: map.getCenter(), zoom: map.getZoom() };

  function draw(): void {
    frame = 0;
    if (zooming) return;
    const sheet = new Sheet(map, pen);
    const [width, height] = [sheet.width, sheet.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      Object.assign(canvas.style, { width: `${sheet.width}px`, height: `${sheet.height}px` });
    }
    DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
    drawn = { corner: map.containerPointToLatLng([0, 0]), zoom: map.getZoom() };
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, sheet.width, sheet.height);
    pen.lineJoin = pen.lineCap = 'round';
    for (const paint of painters) paint(sheet);
    sheet.drawLabels();
    drawnAt = performance.now();
  }
  const drawSoon = (): void => void (frame ||= requestAnimationFrame(draw));

  map.on('zoom moveend resize', drawSoon);
  map.on('move', () => performance.now() - drawnAt > WHILE_MOVING_MS && drawSoon());
  // The last picture is stretched along with the tiles.
  map.on('zoomanim', ({ center, zoom }) => {
    zooming = true;
    const middle = map.containerPointToLayerPoint(map.getSize().divideBy(2));
    const offset = map.project(drawn.corner, zoom).subtract(map.project(center, zoom)).add(middle);
    DomUtil.setTransform(canvas, offset, map.getZoomScale(zoom, drawn.zoom));
  });
  map.on('zoomend', () => {
    zooming = false;
    drawSoon();
  });

  return {
    show(next) {
      painters = next;
      drawSoon();
    },
    stop: () => cancelAnimationFrame(frame),
  };
}
