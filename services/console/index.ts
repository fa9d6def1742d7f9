import type express from 'express';
import { z } from 'zod';
import type { Gate } from '../base/http/caller.ts';
import { route, type Route } from '../base/http/route.ts';
import type { Environment } from '../base/settings.ts';
import { consoleFiles } from './files.ts';
import { contentSecurityPolicy, readTiles } from './policy.ts';

/** The server's side of the console. `files` goes after every route. */
export function createConsole(env: Environment, gate: Gate): { route: Route; files: express.RequestHandler } {
  const tiles = readTiles(env);
  return {
    route: route({
      method: 'GET',
      path: '/v1/console',
      summary: 'Read what the console needs to start',
      access: 'public',
      answer: z.object({
        signedIn: z.boolean(),
        tiles: z.object({ url: z.string(), attribution: z.string() }).nullable(),
      }),
      handle: async ({ incoming }) => ({ signedIn: (await gate.identify(incoming)) !== undefined, tiles }),
    }),
    files: consoleFiles(contentSecurityPolicy(tiles)),
  };
}
