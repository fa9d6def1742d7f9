import { parse as parseForm } from 'node:querystring';
import { z } from 'zod';
import {
  described,
  type Fields,
  fieldsOf,
  fixOf,
  HEARTBEAT,
  jsonOf,
  NOT_JSON,
  type PhoneApp,
  type Reading,
} from './app.ts';

const KNOT = 1852 / 3600;

/** Version 9. */
function readJson(message: Fields | undefined): Reading {
  if (!message) return NOT_JSON;
  const { timestamp, coords } = fieldsOf(message.location);
  const { latitude, longitude, speed, heading, accuracy } = fieldsOf(coords);
  return fixOf({ at: timestamp, lat: latitude, lon: longitude, speed, heading, accuracy });
}

/** The query string of the versions before 9, and the form of version 10. */
function readParameters({ timestamp, lat, lon, speed, bearing, accuracy }: Fields): Reading {
  if (lat === undefined && lon === undefined && timestamp !== undefined) return HEARTBEAT;
  return fixOf({ at: timestamp, lat, lon, speed, heading: bearing, accuracy }, KNOT);
}

export const traccar: PhoneApp = {
  id: 'traccar',
  name: 'Traccar Client',
  method: 'POST',
  // The app sets no header, and drops the query of a scanned URL.
  keyIn: 'path',
  answer: {},
  content: {
    'application/x-www-form-urlencoded': described(z.number(), {
      lat: 'Degrees.',
      lon: 'Degrees.',
      timestamp: 'Unix time.',
      speed: 'Knots.',
      bearing: 'Degrees from north.',
      accuracy: 'Metres.',
    }),
    'application/json': z.looseObject({
      location: z.looseObject({
        timestamp: z.iso.datetime(),
        coords: described(z.number(), {
          latitude: 'Degrees.',
          longitude: 'Degrees.',
          speed: 'Metres a second.',
          heading: 'Degrees from north.',
          accuracy: 'Metres.',
        }),
      }),
    }),
  },
  read: (body, query) => [
    body.startsWith('{') ? readJson(jsonOf(body)) : readParameters({ ...query, ...parseForm(body) }),
  ],
  setup: ({ url, truck }) => ({
    settings: { 'Server URL': url },
    // Version 9 puts the identifier in its JSON unescaped. The key names the truck, so it need not be exact.
    link: `${url}?id=${truck.replace(/[^\w.-]/gu, '_')}`,
    steps: "Scan the code with the scanner in the app's settings, then turn on tracking.",
  }),
};
