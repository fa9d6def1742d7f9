import { z } from 'zod';
import { described, fixOf, type PhoneApp } from './app.ts';

export const osmand: PhoneApp = {
  id: 'osmand',
  name: 'OsmAnd',
  method: 'GET',
  keyIn: 'path',
  answer: {},
  query: described(z.unknown(), {
    lat: 'Degrees.',
    lon: 'Degrees.',
    timestamp: 'Unix time.',
    speed: 'Metres a second.',
    bearing: 'Degrees from north.',
    hdop: 'The accuracy in metres.',
  }),
  // What the app's own template calls hdop is the accuracy in metres.
  read: (_body, { timestamp, lat, lon, speed, bearing, hdop }) => [
    fixOf({ at: timestamp, lat, lon, speed, heading: bearing, accuracy: hdop }),
  ],
  setup: ({ url }) => ({
    settings: { 'Web address': `${url}?lat={0}&lon={1}&timestamp={2}&hdop={3}&speed={5}&bearing={6}` },
    steps: 'Paste the web address under Online tracking in the Trip recording plugin, then start recording.',
  }),
};
