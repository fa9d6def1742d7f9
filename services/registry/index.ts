import type { IncomingMessage, ServerResponse } from 'node:http';
import express from 'express';
import type { Client } from '../../sdk/index.ts';
import type { Caller, Gate } from '../base/http/caller.ts';
import { basicCredentials } from '../base/http/key-place.ts';
import { toHttpError } from '../base/http/problem.ts';
import { Reply } from '../base/http/reply.ts';
import type { Call } from './endpoint.ts';
import { CODE, RegistryError } from './errors.ts';
import { levelEndpoints } from './level-endpoints.ts';
import { Registry } from './registry.ts';
import { schemaEndpoints } from './schema-endpoints.ts';

interface Callers {
  gate: Gate;
  callerOf: (key: string) => Promise<Caller | undefined>;
}

const MAX_SCHEMA_BYTES = 500_000;

function send(response: ServerResponse, status: number, value: unknown, more?: object): void {
  const challenge = status === 401 && { 'www-authenticate': 'Basic realm="Milepost"' };
  const headers = { 'content-type': 'application/vnd.schemaregistry.v1+json', ...challenge, ...more };
  void new Reply(status, JSON.stringify(value), headers).send(response);
}

/** Clients differ in which half of Basic auth they make easy to set, so the key may be either. */
async function identify(request: IncomingMessage, { gate, callerOf }: Callers): Promise<Caller> {
  const byKeyOrCookie = await gate.identify(request);
  if (byKeyOrCookie) return byKeyOrCookie;
  for (const key of basicCredentials(request).slice(0, 2).reverse().filter(Boolean)) {
    const caller = await callerOf(key);
    if (caller) return caller;
  }
  throw new RegistryError(CODE.unauthorised, 'Give a Milepost key as the password of Basic auth.');
}

/** The built-in schema registry, as a router to mount. */
export async function createRegistry(client: Client, callers: Callers): Promise<express.Router> {
  const registry = await Registry.open(client);
  const router = express.Router();
  router.use(express.json({ limit: MAX_SCHEMA_BYTES, type: () => true }));

  for (const [method, path, answer] of [...schemaEndpoints(registry), ...levelEndpoints(registry)]) {
    router[method](path, async (request, response) => {
      const caller = await identify(request, callers);
      callers.gate.count(caller);
      const params = request.params as Call['params'];
      // A schema never changes, so a known id needs no word from Kafka.
      if (!registry.state.schema(Number(params.id)) || path !== '/schemas/ids/:id') await registry.catchUp();
      const query = new URLSearchParams(request.url.split('?')[1]);
      const requireAdmin = (): void => {
        if (caller.scope !== 'admin')
          throw new RegistryError(CODE.forbidden, 'Only an admin key adds or changes a schema.');
      };
      send(response, 200, await answer({ params, query, body: request.body, requireAdmin }));
    });
  }

  router.use(() => {
    throw new RegistryError(CODE.noRoute, 'HTTP 404 Not Found');
  });
  router.use(
    (error: unknown, _request: unknown, response: ServerResponse, next: (error: unknown) => void) => {
      const known = error instanceof RegistryError ? error : toHttpError(error);
      if (!known) return next(error);
      const { status, message } = known;
      if (known instanceof RegistryError) send(response, status, { error_code: known.code, message });
      else send(response, status, { error_code: status, message }, known.headers);
    },
  );
  return router;
}
