/** The window's rules, written apart from the product: the fixes that the histories hold. */
export function modelWindows(fixes, { slotSeconds = 300, slots = 1440 } = {}) {
  const trucks = new Map();
  for (const fix of fixes) {
    if (!trucks.has(fix.truck)) trucks.set(fix.truck, new Map());
    const kept = trucks.get(fix.truck);
    const slot = Math.floor(fix.at / 1000 / slotSeconds);
    const rival = kept.get(slot);
    if (!rival || (fix.at - rival.at || fix.lat - rival.lat || fix.lon - rival.lon) > 0) kept.set(slot, fix);
  }
  return [...trucks.values()].flatMap((kept) => {
    const newest = Math.max(...kept.keys());
    return [...kept].filter(([slot]) => newest - slot < slots).map(([, fix]) => fix);
  });
}

/** Points as sorted lines, to compare. */
export const asLines = (points) =>
  points
    .map(({ truck, at, lat, lon }) => `${truck} ${at} ${Math.round(lat * 1e7)} ${Math.round(lon * 1e7)}`)
    .sort();
