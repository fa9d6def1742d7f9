// Requests as each app's source builds them. A fix has its time in milliseconds and its speed in m/s.
const JSON_TYPE = { 'content-type': 'application/json' };
const seconds = (at) => Math.floor(at / 1000);
const post = (url, message, headers) =>
  fetch(url, {
    method: 'POST',
    headers: { ...JSON_TYPE, ...headers },
    body: typeof message === 'string' ? message : JSON.stringify(message),
  });

/** A phone with every app, each set up from its link in the way that the app reads it. */
export function phoneOf({ apps }) {
  const setups = Object.fromEntries(apps.map((setup) => [setup.app, setup]));

  const scanned = new URL(setups.traccar.link);
  const [traccarUrl, id] = [scanned.origin + scanned.pathname, scanned.searchParams.get('id')];
  const traccarFields = ({ at, lat, lon, heading, accuracy }) => ({
    id,
    timestamp: seconds(at),
    ...(lat !== undefined && { lat, lon, bearing: heading, accuracy, altitude: 12.5 }),
    batt: 80,
  });

  const inline = new URL(setups.owntracks.link).searchParams.get('inline');
  const { url, username, password } = JSON.parse(Buffer.from(inline, 'base64').toString());
  const toOwnTracks = (message) =>
    post(url, message, { authorization: `Basic ${btoa(`${username}:${password}`)}`, 'x-limit-u': username });

  const overland = new URL(setups.overland.link).searchParams;
  const toOverland = (message) =>
    post(overland.get('url'), message, { authorization: `Bearer ${overland.get('token')}` });

  return {
    toOwnTracks,
    toOverland,
    toTraccar: (body) => post(traccarUrl, body),
    // traccar-client-android, ProtocolFormatter.kt and RequestManager.kt
    'Traccar Client 7': (fix) =>
      fetch(`${traccarUrl}?${new URLSearchParams({ ...traccarFields(fix), speed: fix.speed * 1.943844 })}`, {
        method: 'POST',
      }),
    // traccar-client, the location template in preferences.dart
    'Traccar Client 9': ({ at, lat, lon, speed, heading, accuracy }) =>
      post(traccarUrl, {
        location: {
          timestamp: new Date(at).toISOString(),
          coords: { latitude: lat, longitude: lon, accuracy, speed, heading, altitude: 12.5 },
          is_moving: true,
          event: 'motionchange',
          battery: { level: 0.8, is_charging: false },
          extras: {},
          _: `&id=${id}&lat=${lat}&lon=${lon}&timestamp=${new Date(at).toISOString()}&`,
        },
        device_id: id,
      }),
    // traccar-client-sdk, HttpUploader.kt
    'Traccar Client 10': (fix) =>
      fetch(traccarUrl, {
        method: 'POST',
        body: new URLSearchParams({
          ...traccarFields(fix),
          ...(fix.speed !== undefined && { speed: Math.round(fix.speed * 194.384) / 100 }),
        }),
      }),
    // OsmAnd, LiveMonitoringHelper.java
    OsmAnd({ at, lat, lon, speed, heading, accuracy }) {
      const values = [lat, lon, at, accuracy, 12.5, speed, heading];
      return fetch(
        setups.osmand.settings['Web address'].replace(/\{(\d)\}/g, (_all, index) => values[index]),
      );
    },
    // owntracks/android, MessageLocation.kt
    OwnTracks: ({ at, lat, lon, speed, heading, accuracy }) =>
      toOwnTracks({
        _type: 'location',
        lat,
        lon,
        tst: seconds(at),
        created_at: seconds(Date.now()),
        vel: Math.trunc(speed * 3.6),
        cog: heading,
        acc: accuracy,
        tid: 'st',
      }),
    Overland: (fix) => toOverland({ locations: [overlandFeature(fix)] }),
  };
}

// Overland-iOS, GLManager.m
export const overlandFeature = ({ at, lat, lon, speed, heading, accuracy }, properties) => ({
  type: 'Feature',
  geometry: { type: 'Point', coordinates: [lon, lat] },
  properties: {
    timestamp: new Date(at).toISOString().replace(/\.\d+/, ''),
    altitude: 12,
    speed: Math.round(speed),
    course: Math.round(heading),
    horizontal_accuracy: Math.round(accuracy),
    vertical_accuracy: 4,
    motion: ['driving'],
    ...properties,
  },
});

export const APPS = [
  'Traccar Client 7',
  'Traccar Client 9',
  'Traccar Client 10',
  'OsmAnd',
  'OwnTracks',
  'Overland',
];
