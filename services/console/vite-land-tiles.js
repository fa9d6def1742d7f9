import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import GeoJSONVT from 'geojson-vt';
import { feature } from 'topojson-client';

const LEVELS = [0, 3, 5];
const EXTENT = 4096;
const ANTARCTICA = '010';

const atlas = readFileSync(createRequire(import.meta.url).resolve('world-atlas/countries-10m.json'));
const hash = createHash('sha256')
  .update(atlas)
  .update(readFileSync(new URL(import.meta.url)))
  .digest('hex');
const prefix = `assets/land-${hash.slice(0, 8)}`;

/** The atlas is drawn on a sphere; on a plane, a ring must go on past the antimeridian. */
function unwrap(ring) {
  let [[last]] = ring;
  return ring.map(([lon, lat]) => [(last = lon - 360 * Math.round((lon - last) / 360)), lat]);
}

function countries() {
  const topology = JSON.parse(atlas);
  const features = feature(topology, topology.objects.countries)
    .features.filter(({ id }) => id !== ANTARCTICA)
    .flatMap(({ geometry: { type, coordinates } }) => (type === 'Polygon' ? [coordinates] : coordinates))
    .map((rings) => ({ type: 'Feature', geometry: { type: 'Polygon', coordinates: rings.map(unwrap) } }));
  return { type: 'FeatureCollection', features };
}

const asSteps = (ring) => Array.from(ring, (value, index) => value - (ring[index - 2] ?? 0));

/**
 * Cuts Natural Earth's countries into tiles, so that a map without a tile server has coasts and borders, and
 * loads only those in view. A tile is a list of polygons, whose rings are steps: x, y, x, y…
 */
export const landTiles = () => ({
  name: 'land-tiles',
  config: () => ({ define: { LAND_TILES: JSON.stringify({ prefix, levels: LEVELS, extent: EXTENT }) } }),
  generateBundle() {
    const index = new GeoJSONVT(countries(), { maxZoom: LEVELS.at(-1), extent: EXTENT, tolerance: 5 });
    for (const level of LEVELS)
      for (let x = 0; x < 2 ** level; x++)
        for (let y = 0; y < 2 ** level; y++) {
          const polygons = index.getTileRaw(level, x, y)?.features ?? [];
          const source = JSON.stringify(polygons.map(({ geometry }) => geometry.map(asSteps)));
          this.emitFile({ type: 'asset', fileName: `${prefix}-${level}-${x}-${y}.json`, source });
        }
  },
});
