import { Outbound } from '../../base/http/outbound.ts';
import type { Environment } from '../../base/settings.ts';
import { openPool } from './email/smtp.ts';
import { GoogleToken } from './push/google-token.ts';
import { readProviderSettings } from './settings.ts';

export interface ProviderCheck {
  name: string;
  /** The variables that set it up. */
  settings: string;
  /** Reaches the provider and logs in, and sends nothing. Only a provider that is set has one. */
  probe?: () => Promise<string>;
}

async function withOutbound<Result>(use: (outbound: Outbound) => Result | Promise<Result>): Promise<Result> {
  const outbound = new Outbound();
  try {
    return await use(outbound);
  } finally {
    await outbound.close();
  }
}

async function greet(url: string): Promise<string> {
  const pool = await openPool(url, 1);
  await pool.verify().finally(() => pool.close());
  return `${new URL(url).host} takes mail from us.`;
}

/** An address that takes only POST still shows that it is there, and most often whether it knows us. */
async function knock(url: string, authorization?: string): Promise<string> {
  const { origin } = new URL(url);
  const headers = authorization ? { authorization } : undefined;
  const { status } = await withOutbound((outbound) =>
    outbound.request({ method: 'GET', url, headers, timeoutMs: 5000 }),
  );
  if (status === 401) throw new Error(`${origin} refused the credentials.`);
  if (status >= 500 && status !== 501) throw new Error(`${origin} answered ${status}.`);
  return `${origin} answers.`;
}

export function providerChecks(env: Environment): ProviderCheck[] {
  const given = readProviderSettings(env);
  const { TWILIO_ACCOUNT_SID: sid, TWILIO_AUTH_TOKEN: token, FCM_CREDENTIALS: account } = given;
  const check = <Value>(
    name: string,
    settings: string,
    value: Value | undefined,
    probe: (value: Value) => Promise<string>,
  ): ProviderCheck => ({
    name,
    settings,
    probe: value === undefined ? undefined : () => probe(value),
  });
  const bearer = (secret?: string): string | undefined => secret && `Bearer ${secret}`;
  const twilio = `${given.TWILIO_API_URL.replace(/\/$/, '')}/2010-04-01/Accounts/${sid}.json`;

  const seconds = [
    check('smtp-fallback', 'SMTP_FALLBACK_URL', given.SMTP_FALLBACK_URL, greet),
    check(
      'gateway-fallback',
      'SMS_FALLBACK_GATEWAY_URL or its token',
      given.SMS_FALLBACK_GATEWAY_URL,
      (url) => knock(url, bearer(given.SMS_FALLBACK_GATEWAY_TOKEN)),
    ),
  ];
  return [
    check('smtp', 'SMTP_URL', given.SMTP_URL, greet),
    check('fcm', 'FCM_CREDENTIALS', account, async (credentials) => {
      await withOutbound((outbound) => new GoogleToken(credentials, outbound).get());
      return 'The service account gets a token.';
    }),
    check('twilio', 'TWILIO_ACCOUNT_SID or TWILIO_AUTH_TOKEN', sid, () =>
      knock(twilio, `Basic ${btoa(`${sid}:${token}`)}`),
    ),
    check('gateway', 'SMS_GATEWAY_URL or its token', given.SMS_GATEWAY_URL, (url) =>
      knock(url, bearer(given.SMS_GATEWAY_TOKEN)),
    ),
    ...seconds.filter(({ probe }) => probe),
  ];
}
