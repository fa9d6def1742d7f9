import { type FcmStandIn, startFcm } from './fcm.ts';
import { startMailPage } from './mail-page.ts';
import { type GatewayStandIn, startGateway } from './sms-gateway.ts';
import { type SmtpStandIn, startSmtp } from './smtp.ts';
import { startTwilio, type TwilioStandIn } from './twilio.ts';
import { startWebPush, type WebPushStandIn } from './web-push.ts';

export interface ProviderStandIns {
  /** The settings that point Milepost at them. */
  env: Record<string, string>;
  /** Where the mail can be read. */
  mailUrl: string;
  smtp: SmtpStandIn;
  webPush: WebPushStandIn;
  fcm: FcmStandIn;
  twilio: TwilioStandIn;
  gateway: GatewayStandIn;
  close(): Promise<void>;
}

/** Every outside provider of the courier, on loopback. */
export async function startProviderStandIns(): Promise<ProviderStandIns> {
  const [smtp, webPush, fcm, twilio, gateway] = await Promise.all([
    startSmtp(),
    startWebPush(),
    startFcm(),
    startTwilio(),
    startGateway(),
  ]);
  const mailPage = await startMailPage(smtp.received);
  const standIns = { smtp, webPush, fcm, twilio, gateway };

  return {
    ...standIns,
    mailUrl: mailPage.url,
    env: {
      SMTP_URL: smtp.url,
      MAIL_FROM: 'Milepost <courier@milepost.example>',
      MILEPOST_ALLOW_HOSTS: new URL(webPush.url).host,
      FCM_CREDENTIALS: fcm.credentials,
      FCM_API_URL: fcm.url,
      TWILIO_ACCOUNT_SID: twilio.account.sid,
      TWILIO_AUTH_TOKEN: twilio.account.token,
      TWILIO_FROM: twilio.account.from,
      TWILIO_API_URL: twilio.url,
      SMS_GATEWAY_URL: gateway.url,
      SMS_GATEWAY_TOKEN: gateway.token,
    },
    async close() {
      await Promise.all([mailPage, ...Object.values(standIns)].map((each) => each.close()));
    },
  };
}
