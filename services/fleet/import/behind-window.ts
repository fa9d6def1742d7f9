import { windowStart, type WindowSettings } from '../history/window.ts';
import type { Spans } from './held-rows.ts';
import type { PositionFile } from './read-positions.ts';

/** Counts the rows that are too old for their truck's history. `stored` has the trucks' newest times. */
export async function countBehindWindow(
  reopen: () => Promise<PositionFile>,
  spans: Spans,
  stored: Map<string, number>,
  window: WindowSettings,
): Promise<number> {
  const isBehind = (truck: string, at: number): boolean =>
    at < windowStart(Math.max(stored.get(truck) ?? 0, spans.get(truck)?.newest ?? 0), window);
  if (![...spans].some(([truck, { oldest }]) => isBehind(truck, oldest))) return 0;
  // It takes a second pass, since a truck's newest row may be the file's last.
  let rows = 0;
  for await (const { positions } of (await reopen()).chunks) {
    for (const { truck, fix } of positions) rows += Number(isBehind(truck, fix.at));
  }
  return rows;
}

export const behindWindowNote = (rows: number): string =>
  `Behind their truck's window, which ends with its newest fix, and so not in its history: ${rows.toLocaleString('en')} ${rows === 1 ? 'row' : 'rows'}.`;
