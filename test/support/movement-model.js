// The rules of docs/movement.md on whole lists, with other geometry than the product's.

function vector({ lat, lon }) {
  const [north, east] = [lat, lon].map((degrees) => (degrees * Math.PI) / 180);
  return [Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)];
}

export function apart(one, other) {
  const [from, to] = [vector(one), vector(other)];
  return 2 * 6_371_008.8 * Math.asin(Math.hypot(...from.map((part, axis) => part - to[axis])) / 2);
}

function believed(fixes) {
  const ordered = fixes.toSorted(
    (one, other) => one.at - other.at || one.lat - other.lat || one.lon - other.lon,
  );
  const kept = [];
  let doubted = 0;
  for (const fix of ordered.filter(({ at }, index) => at !== ordered[index + 1]?.at)) {
    const seconds = (fix.at - (kept.at(-1) ?? fix).at) / 1000;
    const leap = apart(kept.at(-1) ?? fix, fix) > 200 + 70 * seconds;
    if (leap && (++doubted < 3 || seconds < 60)) continue;
    kept.push({ ...fix, leap });
    doubted = 0;
  }
  return kept;
}

/** One truck's trips, each with its `legs` as [time, metres]. */
export function modelTrips(given) {
  const fixes = believed(given);
  const slept = (index) => {
    const seconds = (fixes[index].at - fixes[index - 1].at) / 1000;
    return seconds > 600 && apart(fixes[index - 1], fixes[index]) / seconds < 2;
  };
  const trips = [];
  let place = fixes[0];

  for (let index = 1; index < fixes.length; index++) {
    if (fixes[index].leap) place = fixes[index];
    if (apart(place, fixes[index]) <= 200) continue;
    const start = fixes[slept(index) ? index : index - 1].at;
    const trip = { start, end: null, legs: [[fixes[index].at, apart(place, fixes[index])]] };
    trips.push(trip);

    for (let first = index; trip.end === null && ++index < fixes.length;) {
      const fix = fixes[index];
      if (fix.leap) {
        first = index;
        continue;
      }
      let near = index;
      while (near > first && apart(fixes[near - 1], fix) <= 200) near--;
      const stretch = fixes.slice(near, index + 1);
      const arrival = stretch.find(
        (from, at) =>
          fix.at - from.at >= 180_000 && stretch.slice(at).every((later) => apart(from, later) <= 100),
      );
      if (arrival) {
        trip.legs = [...trip.legs.filter(([at]) => at <= arrival.at), [arrival.at, apart(arrival, fix)]];
        [trip.end, place] = [arrival.at, fix];
      } else if (slept(index)) {
        place = fixes[--index];
        trip.end = place.at;
      } else trip.legs.push([fix.at, apart(fixes[index - 1], fix)]);
    }
  }
  return trips.map((trip) => ({ ...trip, metres: trip.legs.reduce((sum, [, metres]) => sum + metres, 0) }));
}

export function modelDays(fixes, timeZone) {
  const dates = new Intl.DateTimeFormat('en-CA', { timeZone });
  const days = Object.fromEntries(fixes.map(({ at }) => [dates.format(at), 0]));
  for (const [at, metres] of modelTrips(fixes).flatMap(({ legs }) => legs)) days[dates.format(at)] += metres;
  return days;
}

/** By the sum of the angles that the edges take up. */
function windsRound(ring, { lat, lon }) {
  const bearings = ring.map(([east, north]) => Math.atan2(north - lat, east - lon));
  const turns = bearings
    .slice(1)
    .map((to, index) => Math.atan2(Math.sin(to - bearings[index]), Math.cos(to - bearings[index])));
  return Math.abs(turns.reduce((sum, turn) => sum + turn)) > Math.PI;
}

export const modelInside = ({ circle, polygon }, fix) =>
  circle
    ? apart(circle, fix) <= circle.radius
    : polygon.coordinates.every((ring, index) => windsRound(ring, fix) === (index === 0));

/** One truck's visits, as { name, start, end, first }. */
export function modelVisits(given, geofences) {
  const fixes = believed(given);
  return geofences.flatMap((geofence) => {
    const inside = fixes.map((fix) => modelInside(geofence, fix));
    return fixes.flatMap(({ at }, index) =>
      inside[index] && !inside[index - 1]
        ? {
            name: geofence.name,
            start: at,
            end: fixes[inside.indexOf(false, index)]?.at ?? null,
            first: index === 0,
          }
        : [],
    );
  });
}

export const MINUTE = 60_000;
export const KM = 180 / (Math.PI * 6371.0088);

/** Fixes along a meridian: one for each of `kms`, which count north from 52° 5°. */
export const northward = (start, kms, stepMs = MINUTE) =>
  kms.map((km, step) => ({ at: start + step * stepMs, lat: 52 + km * KM, lon: 5 }));

export const circleAt = (name, km, radius = 600) => ({ name, circle: { lat: 52 + km * KM, lon: 5, radius } });

export const polygonOf = (name, ...rings) => ({
  name,
  polygon: { type: 'Polygon', coordinates: rings.map((ring) => [...ring, ring[0]]) },
});
