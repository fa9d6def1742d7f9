import { api, type Load, path, useLoad } from '../kit/index.ts';
import { paintLines } from './map/lines.ts';
import type { Painter } from './map/sheet.ts';
import { stretchesOf } from './stretches.ts';
import type { Point } from './truck.ts';

export interface History {
  points: Point[];
  slotMs: number;
}

const TAIL_SLOTS = 24;
const EVERY_MS = 15_000;

async function readHistory(id: string, signal: AbortSignal): Promise<History> {
  const [{ points }, { slotSeconds }] = await Promise.all([
    api.get<{ points: Point[] }>(path`/v1/trucks/${id}/history`, {}, signal),
    api.get<{ slotSeconds: number }>('/v1/window', {}, signal),
  ]);
  return { points, slotMs: slotSeconds * 1000 };
}

export const useHistory = (id?: string): Load<History | undefined> =>
  useLoad(async (signal) => (id === undefined ? undefined : readHistory(id, signal)), [id], EVERY_MS);

/** The way by which a truck came to a point. */
export function paintTail({ points, slotMs }: History, end: Point): Painter {
  const start = new Date(Date.parse(end.at) - TAIL_SLOTS * slotMs).toISOString();
  const way = points.filter(({ at }) => at > start && at <= end.at);
  const lines = stretchesOf(way.at(-1)?.at === end.at ? way : [...way, end], slotMs);
  const layers = [paintLines(lines, 'surface', 6), paintLines(lines, 'trail', 3)];
  return (sheet) => layers.forEach((paint) => paint(sheet));
}
