import { z } from 'zod';
import { described, fieldsOf, fixOf, jsonOf, NOT_JSON, type PhoneApp, type Reading } from './app.ts';

const featureShape = z.looseObject({
  geometry: z.looseObject({ coordinates: z.array(z.number()).describe('Longitude and latitude.') }),
  properties: described(z.number(), {
    speed: 'Metres a second.',
    course: 'Degrees from north.',
    horizontal_accuracy: 'Metres.',
  }).extend({ timestamp: z.iso.datetime({ offset: true }) }),
});

function readFeature(feature: unknown): Reading {
  const { geometry, properties } = fieldsOf(feature);
  const { action, type, timestamp, speed, course, horizontal_accuracy } = fieldsOf(properties);
  // These pair the time of their making with a place where the phone was before.
  if (action !== undefined || type !== undefined) return 'a visit, trip or app event, not a position';
  const { 0: lon, 1: lat } = fieldsOf(fieldsOf(geometry).coordinates);
  return fixOf({ at: timestamp, lat, lon, speed, heading: course, accuracy: horizontal_accuracy });
}

export const overland: PhoneApp = {
  id: 'overland',
  name: 'Overland',
  method: 'POST',
  answer: { result: 'ok' },
  content: { 'application/json': z.looseObject({ locations: z.array(featureShape) }) },
  read(body) {
    const message = jsonOf(body);
    if (!message) return [NOT_JSON];
    // `current` is left out: it comes again in its turn, and would make all of the backlog before it late.
    return Array.isArray(message.locations)
      ? message.locations.map(readFeature)
      : ['the body has no locations; set the logging mode to All Data'];
  },
  setup: ({ url, key }) => ({
    settings: { 'Receiver endpoint': url, 'Access token': key },
    link: `overland://setup?url=${encodeURIComponent(url)}&token=${key}`,
    steps: 'Scan the code with the camera, then turn on tracking.',
  }),
};
