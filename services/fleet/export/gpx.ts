import type { Point } from '../../../schemas/locations.ts';

const OPENING = `<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="Milepost" xmlns="http://www.topografix.com/GPX/1/1" xmlns:milepost="urn:milepost:gpx:1">
`;

/** GPX 1.1, one track for each truck. */
export async function* writeGpx(
  tracks: AsyncIterable<{ truck: string; points: Point[] }>,
): AsyncIterable<string> {
  yield OPENING;
  for await (const { truck, points } of tracks) {
    if (points.length === 0) continue;
    // XML cannot hold every character, so the name is for people and the extension has the exact id.
    const id = extension('truck', encodeURIComponent(truck));
    const heading = `<name>${xmlText(truck)}</name><extensions>${id}</extensions>`;
    yield `<trk>${heading}<trkseg>\n${points.map(trackPoint).join('')}</trkseg></trk>\n`;
  }
  yield '</gpx>\n';
}

function trackPoint({ at, lat, lon, speed, heading, accuracy }: Point): string {
  const extras = extension('speed', speed) + extension('heading', heading) + extension('accuracy', accuracy);
  const content = `<time>${new Date(at).toISOString()}</time>${extras && `<extensions>${extras}</extensions>`}`;
  return `<trkpt lat="${decimal(lat)}" lon="${decimal(lon)}">${content}</trkpt>\n`;
}

const extension = (name: string, value: string | number | null) =>
  value == null ? '' : `<milepost:${name}>${value}</milepost:${name}>`;

// GPX forbids the exponent with which JavaScript writes 1e-7.
const decimal = (degrees: number) => (degrees && Math.abs(degrees) < 1e-6 ? degrees.toFixed(7) : degrees);

const xmlText = (text: string) =>
  text
    .replace(/[&<>\t\n\r]/g, (char) => `&#${char.charCodeAt(0)};`)
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, '\uFFFD');
