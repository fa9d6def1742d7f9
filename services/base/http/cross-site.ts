import type { IncomingMessage } from 'node:http';
import cors from 'cors';
import type { RequestHandler } from 'express';
import { HttpError } from './problem.ts';

const PREFLIGHT_SECONDS = 7200;

/** Lets pages of these origins call the API with a key. Cookies are never allowed along. */
export const allowOrigins = (origins: string[]): RequestHandler =>
  cors({
    origin: origins.includes('*') ? '*' : origins,
    exposedHeaders: ['retry-after', 'content-disposition'],
    maxAge: PREFLIGHT_SECONDS,
  });

/**
 * Refuses a change that another origin's page asked a browser for. SameSite is not enough, since another
 * port or subdomain is the same site. A request with neither header comes from no browser.
 */
export function refuseCrossSite({ method, headers }: IncomingMessage, publicUrl: string): void {
  if (method === 'GET' || method === 'HEAD') return;
  const { 'sec-fetch-site': site, origin, host } = headers;
  // Browsers send Sec-Fetch-Site only over https and to localhost.
  const own = site
    ? site === 'same-origin' || site === 'none'
    : [undefined, new URL(publicUrl).origin, `http://${host}`, `https://${host}`].includes(origin);
  if (!own) throw new HttpError(403, "Another site's page may not use a session; send a key instead.");
}
