import { join } from 'node:path';
import { freePort } from '../../infra/ports.ts';
import { launch } from '../support/processes.js';
import { secondsOf } from './measure.js';

export async function startSinks() {
  const ports = { httpPort: await freePort(), smtpPort: await freePort() };
  const { stop } = await launch([join(import.meta.dirname, 'peers/sinks.js')], /ready/, {
    env: { SINKS: JSON.stringify(ports) },
  });
  const url = `http://127.0.0.1:${ports.httpPort}`;

  return {
    url,
    smtpPort: ports.smtpPort,
    stop,
    /** Deliveries a second. `work` gets a promise for the arrival of all, and is timed until both are through. */
    async rate({ count, delayMs = 0 }, work) {
      const arrived = (await fetch(`${url}/expect/${count}/${delayMs}`)).text();
      return count / (await secondsOf(() => Promise.all([work(arrived), arrived])));
    },
  };
}
