import { z } from 'zod';
import { Outbound } from '../../base/http/outbound.ts';
import { route, type Route } from '../../base/http/route.ts';
import type { Platform } from '../../base/job.ts';
import { smtpProvider } from './email/smtp.ts';
import type { ChannelProviders, Provider } from './provider.ts';
import { pushProvider, type RemoveSubscription } from './push/devices.ts';
import { Fcm } from './push/fcm.ts';
import { Vapid } from './push/vapid.ts';
import { WebPush } from './push/web-push.ts';
import { type ProviderSettings, readProviderSettings } from './settings.ts';
import { gatewayProvider } from './sms/gateway.ts';
import { type Report, twilioCallbackRoute } from './sms/twilio-callbacks.ts';
import { twilioProvider } from './sms/twilio.ts';

export interface ProviderHooks {
  removeSubscription: RemoveSubscription;
  report: Report;
}

export interface Providers {
  email: ChannelProviders;
  push: ChannelProviders;
  sms: ChannelProviders;
  routes: Route[];
  prepare(): Promise<void>;
  close(): Promise<void>;
}

const PUSH_CONCURRENCY = 256;

function emailChannel(settings: ProviderSettings): ChannelProviders {
  const { MAIL_FROM: from, MAIL_CONNECTIONS: connections } = settings;
  const servers = Object.entries({ smtp: settings.SMTP_URL, 'smtp-fallback': settings.SMTP_FALLBACK_URL });
  return {
    providers: servers.flatMap(([name, url]) => (url ? smtpProvider(name, url, from, connections) : [])),
    // One mail waits behind each that is being sent, so no connection idles.
    concurrency: 2 * connections,
    rate: settings.MAIL_RATE,
  };
}

function smsChannel(settings: ProviderSettings, outbound: Outbound, platform: Platform): ChannelProviders {
  const { TWILIO_ACCOUNT_SID: sid, TWILIO_AUTH_TOKEN: token, TWILIO_FROM: from } = settings;
  const { SMS_GATEWAY_URL: gateway, SMS_FALLBACK_GATEWAY_URL: fallback } = settings;
  const providers: Provider[] = [];
  if (sid && token && from)
    providers.push(twilioProvider({ sid, token, from, apiUrl: settings.TWILIO_API_URL }, outbound, platform));
  if (gateway) providers.push(gatewayProvider('gateway', outbound, gateway, settings.SMS_GATEWAY_TOKEN));
  if (fallback)
    providers.push(
      gatewayProvider('gateway-fallback', outbound, fallback, settings.SMS_FALLBACK_GATEWAY_TOKEN),
    );
  return { providers, concurrency: settings.SMS_CONCURRENCY, rate: settings.SMS_RATE };
}

/** Checks the settings, and touches no server. */
export function createProviders(platform: Platform, hooks: ProviderHooks): Providers {
  const { publicUrl, log } = platform;
  const settings = readProviderSettings(platform.env);
  // The operator's own providers may be on a private network.
  const unguarded = new Outbound();

  const contact = publicUrl.startsWith('https:') ? publicUrl : `mailto:${settings.MAIL_FROM.address}`;
  const vapid = new Vapid(platform, contact);
  const fcm = settings.FCM_CREDENTIALS && new Fcm(settings.FCM_CREDENTIALS, settings.FCM_API_URL, unguarded);
  const push = pushProvider(new WebPush(platform.outbound, vapid), fcm, (recipient, subscription) =>
    hooks
      .removeSubscription(recipient, subscription)
      .catch((err: unknown) => log.warn({ err }, 'a dead push subscription stays until its next use')),
  );
  const email = emailChannel(settings);

  return {
    email,
    push: { providers: [push], concurrency: PUSH_CONCURRENCY, rate: settings.PUSH_RATE },
    sms: smsChannel(settings, unguarded, platform),
    routes: [
      route({
        method: 'GET',
        path: '/v1/push-key',
        summary: 'Get the applicationServerKey with which browsers subscribe to push',
        access: 'public',
        answer: z.object({ publicKey: z.string() }),
        handle: async () => ({ publicKey: (await vapid.keys()).publicKey }),
      }),
      twilioCallbackRoute(publicUrl, settings.TWILIO_AUTH_TOKEN, (letter, outcome) =>
        hooks.report(letter, outcome),
      ),
    ],
    async prepare() {
      await vapid.keys();
    },
    async close() {
      await Promise.all([unguarded.close(), ...email.providers.map((each) => each.close?.())]);
    },
  };
}
