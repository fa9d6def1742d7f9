import { shown } from '../../base/files/file-error.ts';
import { isObject } from '../../base/files/json-table.ts';
import type { JsonItem } from '../../base/files/json-values.ts';
import type { Chunk } from '../../base/files/table.ts';

/** Keys of GeoJSON itself, which are no columns. */
export const GEOJSON_KEYS = ['type', 'features', 'geometry', 'coordinates', 'properties', 'bbox', 'crs'];

const NESTING = new Map(Object.entries({ Point: 0, MultiPoint: 1, LineString: 1, MultiLineString: 2 }));
const TIME_LISTS = ['coordTimes', 'times', 'timestamps', 'time'];

/** Replaces each GeoJSON feature by one plain record for each of its positions. Other items pass unchanged. */
export async function* expandFeatures(
  chunks: AsyncIterable<Chunk<JsonItem>>,
): AsyncGenerator<Chunk<JsonItem>> {
  for await (const { bytesRead, rows } of chunks) yield { bytesRead, rows: rows.flatMap(expand) };
}

function expand(item: JsonItem): JsonItem | JsonItem[] {
  const { line, value: feature } = item;
  if (
    !isObject(feature) ||
    !('geometry' in feature && ('properties' in feature || feature.type === 'Feature'))
  ) {
    return item;
  }
  const { type, coordinates } = isObject(feature.geometry) ? feature.geometry : {};
  const nesting = NESTING.get(String(type));
  if (nesting === undefined) {
    return {
      line,
      problem: `the feature's geometry is ${shown(type ?? 'missing')}, and not a Point or a LineString`,
    };
  }
  const { coordinateProperties, ...own } = isObject(feature.properties) ? feature.properties : {};
  const properties: Record<string, unknown> = feature.id === undefined ? own : { id: feature.id, ...own };
  if (nesting === 0) return { line, value: { ...properties, geometry: latLon(coordinates) } };

  const positions = [coordinates].flat(nesting);
  const lists = isObject(coordinateProperties) ? { ...properties, ...coordinateProperties } : properties;
  const times = TIME_LISTS.map((key) => lists[key])
    .find(Array.isArray)
    ?.flat() as unknown[] | undefined;
  if (times?.length !== positions.length) {
    const counts = `${positions.length} positions and ${times?.length ?? 'no'} times`;
    return {
      line,
      problem: `the ${String(type)} has ${counts}; list one for each in the property coordTimes`,
    };
  }
  // What is said of a whole line, such as its start time or its mean speed, is not true of each position.
  const shared = Object.entries(properties).filter(([key]) => !/time|date|speed|^at$/i.test(key));
  const names = Object.fromEntries(shared.filter(([, value]) => !Array.isArray(value)));
  return positions.map((position, i) => ({
    line,
    value: { ...names, at: times[i], geometry: latLon(position) },
  }));
}

function latLon(position: unknown): { lat: unknown; lon: unknown } {
  const [lon, lat] = Array.isArray(position) ? (position as unknown[]) : [];
  return { lat, lon };
}
