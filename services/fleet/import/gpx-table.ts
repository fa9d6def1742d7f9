import { unescape } from 'node:querystring';
import { SaxesParser } from 'saxes';
import { FileError } from '../../base/files/file-error.ts';
import type { Cell, Chunk, Row, Table } from '../../base/files/table.ts';
import { readText } from '../../base/files/text-file.ts';

const HEADER = ['truck', 'time', 'lat', 'lon', 'speed', 'heading', 'accuracy'];
// By local name, so GPX 1.0, Garmin's extensions and Milepost's own are all read.
const CELL_OF = new Map(
  Object.entries({ time: 1, speed: 4, course: 5, heading: 5, bearing: 5, accuracy: 6 }),
);

/** The track points of a GPX file. Tracks that Milepost did not write belong to `defaultTruck`. */
export function openGpx(path: string, defaultTruck: string): Table {
  return { header: HEADER, width: HEADER.length, read: () => readTrackPoints(path, defaultTruck) };
}

async function* readTrackPoints(path: string, defaultTruck: string): AsyncGenerator<Chunk<Row>> {
  const parser = new SaxesParser();
  const rows: Row[] = [];
  let point: Row | undefined;
  let truck: Cell;
  let root: string | undefined;
  let content = '';

  parser.on('error', ({ message }) => {
    throw new FileError(`${path} line ${parser.line}: not valid XML: ${message.replace(/^[\d:]+ /, '')}`);
  });
  parser.on('text', (text) => (content += text));
  parser.on('cdata', (text) => (content += text));
  parser.on('opentag', ({ name, attributes: { lat, lon } }) => {
    const tag = localName(name);
    root ??= tag;
    if (root !== 'gpx')
      throw new FileError(`${path} line ${parser.line}: <${name}> is not GPX; convert the file.`);
    if (tag === 'trk') truck = defaultTruck;
    if (tag === 'trkpt') point = { line: parser.line, cells: [truck, undefined, lat, lon] };
    content = '';
  });
  parser.on('closetag', ({ name }) => {
    if (name === 'milepost:truck') truck = unescape(content.trim());
    if (!point) return;
    const tag = localName(name);
    const cell = CELL_OF.get(tag);
    if (cell !== undefined) point.cells[cell] = content.trim();
    if (tag !== 'trkpt') return;
    rows.push(point);
    point = undefined;
  });

  for await (const { text, bytesRead, last } of readText(path)) {
    parser.write(text);
    if (last) parser.close();
    yield { bytesRead, rows: rows.splice(0) };
  }
}

const localName = (name: string) => name.slice(name.indexOf(':') + 1);
