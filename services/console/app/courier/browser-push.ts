import { api, href, path } from '../kit/index.ts';

/** Why this browser cannot take push, if so. */
export function pushHindrance(): string | undefined {
  if (!isSecureContext) return 'Browsers allow push only on HTTPS and localhost.';
  if (!('serviceWorker' in navigator && 'PushManager' in window)) return 'This browser does not offer push.';
  return undefined;
}

// A worker for each recipient, so that a notification opens the right inbox. A scope may hold no %2F.
const scopeOf = (tenant: string, recipient: string): string =>
  path`/push/${`${tenant}/${recipient}`}/`.replaceAll('%', '=');

export async function ownSubscription(tenant: string, recipient: string): Promise<PushSubscription | null> {
  if (pushHindrance()) return null;
  const registration = await navigator.serviceWorker.getRegistration(scopeOf(tenant, recipient));
  return (await registration?.pushManager.getSubscription()) ?? null;
}

const activated = (worker: ServiceWorker): Promise<void> =>
  new Promise((resolve, reject) =>
    worker.addEventListener('statechange', () => {
      if (worker.state === 'activated') resolve();
      if (worker.state === 'redundant') reject(new Error('The browser could not start its push worker.'));
    }),
  );

export async function allowPush(tenant: string, recipient: string): Promise<void> {
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error('Notifications are blocked. Allow them for this site in the browser’s settings.');
  const script = href('/push-worker.js', { tenant: null, inbox: href(path`/recipients/${recipient}`) });
  const registration = await navigator.serviceWorker.register(script, { scope: scopeOf(tenant, recipient) });
  if (!registration.active) await activated((registration.installing ?? registration.waiting)!);
  // One that the server does not list is dead, or was made for keys that have been lost.
  await (await registration.pushManager.getSubscription())?.unsubscribe();
  const { publicKey } = await api.get<{ publicKey: string }>('/v1/push-key', { tenant: null });
  const subscription = await registration.pushManager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: publicKey,
  });
  await api.post(path`/v1/recipients/${recipient}/push`, subscription.toJSON());
}
