import { z } from 'zod';
import { described, fixOf, jsonOf, NOT_JSON, type PhoneApp, type Reading } from './app.ts';

const KILOMETRE_AN_HOUR = 1 / 3.6;
const HTTP_MODE = 3;
const MOVE_MONITORING = 2;
// Only these are named in a reason, so that a sender cannot make reasons without end.
const OTHER_TYPES = new Set<unknown>(
  'beacon card cmd configuration lwt request status steps transition waypoint waypoints'.split(' '),
);

function readMessage(body: string): Reading {
  if (body === '') return 'an empty message';
  const message = jsonOf(body);
  if (!message) return NOT_JSON;
  const { _type, tst, lat, lon, vel, cog, acc } = message;
  if (_type === 'location') {
    return fixOf({ at: tst, lat, lon, speed: vel, heading: cog, accuracy: acc }, KILOMETRE_AN_HOUR);
  }
  if (_type === 'encrypted') return "an encrypted message; clear the app's encryption key";
  return OTHER_TYPES.has(_type)
    ? `a ${String(_type)} message, not a position`
    : 'a message of an unknown type';
}

export const owntracks: PhoneApp = {
  id: 'owntracks',
  name: 'OwnTracks',
  method: 'POST',
  keyIn: 'basic',
  answer: [],
  content: {
    'application/json': described(z.number(), {
      lat: 'Degrees.',
      lon: 'Degrees.',
      tst: 'Unix time.',
      vel: 'Kilometres an hour.',
      cog: 'Degrees from north.',
      acc: 'The accuracy in metres.',
    }).extend({ _type: z.string().describe('Only location is stored.') }),
  },
  read: (body) => [readMessage(body)],
  setup({ url, key }) {
    // Not the truck's id: the name also goes in a header, which cannot hold every character.
    const username = 'milepost';
    const configuration = {
      _type: 'configuration',
      mode: HTTP_MODE,
      url,
      auth: true,
      username,
      password: key,
      monitoring: MOVE_MONITORING,
    };
    const inline = Buffer.from(JSON.stringify(configuration)).toString('base64');
    return {
      settings: { Mode: 'HTTP', URL: url, Username: username, Password: key },
      link: `owntracks:///config?inline=${encodeURIComponent(inline)}`,
      steps:
        'Turn on "Allow external configuration" under Remote Control in the app, then scan the code with the camera.',
    };
  },
};
