import { truckId } from './fleet.ts';
import type { Scene } from './scene.ts';
import { startProviderStandIns } from './stand-ins/providers.ts';

const ON_CALL = 5;

const DRIVERS = 40;

/** One message to every driver, by all four channels. */
export async function broadcastScene(): Promise<Scene> {
  const standIns = await startProviderStandIns();
  const drivers = Array.from({ length: DRIVERS }, (_none, index) => {
    const id = `driver-${index + 1}`;
    return {
      id,
      name: `Driver ${index + 1}`,
      email: `${id}@demo.example`,
      phone: `+1202555${String(100 + index).padStart(4, '0')}`,
      tags: index < ON_CALL ? ['drivers', 'on-call'] : ['drivers'],
      fields: { truck: truckId(index) },
      push: [index % 2 ? { fcmToken: id } : standIns.webPush.subscribe(id)],
    };
  });

  return {
    env: standIns.env,
    async play({ call }) {
      // At each start, since the push service's port changes and the mail page starts empty.
      await call('PUT', '/v1/recipients', drivers);
      await call('POST', '/v1/messages', {
        to: { tag: 'drivers' },
        subject: 'The south gate is closed',
        text: 'Hello {{ name }}, please bring {{ fields.truck }} in by the north gate today.',
        channels: ['inbox', 'email', 'push', 'sms'],
        only: { sms: 'on-call' },
      });
      return { news: `A broadcast is going to ${DRIVERS} drivers. Read their mail at ${standIns.mailUrl}` };
    },
    close: () => standIns.close(),
  };
}
