import type { Logger } from 'pino';

/** The demo's tenant, reached through the public API as any user would. */
export interface DemoTenant {
  url: string;
  key: string;
  log: Logger;
  call: <Answer>(method: string, path: string, body?: object) => Promise<Answer>;
}

/** One part of the demo. It is set up before the services start, so that they can be pointed at its stand-ins. */
export interface Scene {
  /** Settings for the services. The scenes' `MILEPOST_ALLOW_HOSTS` are joined. */
  env?: Record<string, string>;
  /** Runs at each start, once the services are ready. `news` is a line for the guide. */
  play(tenant: DemoTenant): Promise<{ news: string; stop?: () => Promise<void> }>;
  /** Runs after the services have stopped. */
  close?: () => Promise<void>;
}
