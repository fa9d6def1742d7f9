import { z } from 'zod';
import { type Environment, readSettings } from '../base/settings.ts';

export interface Tiles {
  url: string;
  attribution: string;
}

const TILE_URL = /^(https?:\/\/(?:\{s\}\.)?[a-z\d.-]+(?::\d+)?)\/(?=.*\{z\})(?=.*\{x\})(?=.*\{-?y\})/i;

export function readTiles(env: Environment): Tiles | null {
  const example = 'it must look like https://tiles.example.com/{z}/{x}/{y}.png';
  const { MILEPOST_TILE_URL: url, MILEPOST_TILE_ATTRIBUTION: attribution } = readSettings(
    {
      MILEPOST_TILE_URL: z.string().regex(TILE_URL, example).optional(),
      MILEPOST_TILE_ATTRIBUTION: z.string().default('© OpenStreetMap contributors'),
    },
    env,
  );
  return url ? { url, attribution } : null;
}

/** Nothing inline, and nothing from another host but the tile server's images. */
export function contentSecurityPolicy(tiles: Tiles | null): string {
  const tileHost = tiles ? ` ${TILE_URL.exec(tiles.url)![1]!.replace('{s}', '*')}` : '';
  return [
    "default-src 'self'",
    `img-src 'self' data:${tileHost}`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** The empty page in which a user's HTML is shown. Mail is styled inline; it can run, load and submit nothing. */
export const MAIL_FRAME = '/mail-frame.html';
export const MAIL_FRAME_POLICY = [
  'sandbox allow-same-origin',
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'self'",
].join('; ');
