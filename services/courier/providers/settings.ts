import { createPrivateKey } from 'node:crypto';
import { z } from 'zod';
import { type Environment, httpUrl, readSettings, SettingsError, wholeNumber } from '../../base/settings.ts';
import { parseJson } from './answers.ts';

const smtpUrl = z.url({
  protocol: /^smtps?$/,
  hostname: /./,
  error: 'it must be an smtp:// or smtps:// URL',
});
const apiUrl = httpUrl.pipe(
  z.string().refine((text) => !new URL(text).password, 'it must not hold a password'),
);
const token = z.string().regex(/^[!-~]+$/, 'it must be printable ASCII without spaces');
const rate = wholeNumber(1, 1_000_000).optional();

const mailbox = z.string().transform((text, context) => {
  const [, name = '', address = text.trim()] = /^(.*)<(.*)>\s*$/.exec(text) ?? [];
  if (!/^[^\s@<>,;]+@[^\s@<>,;]+$/.test(address))
    context.addIssue('it must be an address, or Name <address>');
  return { name: name.trim().replace(/^"(.*)"$/, '$1'), address };
});

const serviceAccount = z.object({
  project_id: z.string().min(1),
  client_email: z.string().min(1),
  private_key: z.string().transform((pem) => createPrivateKey(pem)),
  private_key_id: z.string().optional(),
  token_uri: httpUrl.default('https://oauth2.googleapis.com/token'),
});
export type ServiceAccount = z.infer<typeof serviceAccount>;

const shape = {
  SMTP_URL: smtpUrl.optional(),
  SMTP_FALLBACK_URL: smtpUrl.optional(),
  MAIL_FROM: mailbox.default({ name: 'Milepost', address: 'milepost@localhost' }),
  MAIL_CONNECTIONS: wholeNumber(1, 500).default(10),
  MAIL_RATE: rate,
  FCM_CREDENTIALS: z
    .string()
    .transform((text, context) => {
      try {
        return serviceAccount.parse(parseJson(text));
      } catch {
        context.addIssue(
          "it must be a service account's JSON, with project_id, client_email and private_key",
        );
        return z.NEVER;
      }
    })
    .optional(),
  FCM_API_URL: apiUrl.default('https://fcm.googleapis.com'),
  PUSH_RATE: rate,
  TWILIO_ACCOUNT_SID: z
    .string()
    .regex(/^AC[\da-f]{32}$/i, 'it must be AC and 32 hex digits')
    .optional(),
  TWILIO_AUTH_TOKEN: token.optional(),
  TWILIO_FROM: z.string().optional(),
  TWILIO_API_URL: apiUrl.default('https://api.twilio.com'),
  SMS_GATEWAY_URL: apiUrl.optional(),
  SMS_GATEWAY_TOKEN: token.optional(),
  SMS_FALLBACK_GATEWAY_URL: apiUrl.optional(),
  SMS_FALLBACK_GATEWAY_TOKEN: token.optional(),
  SMS_CONCURRENCY: wholeNumber(1, 10_000).default(256),
  SMS_RATE: rate,
};
export type ProviderSettings = z.infer<z.ZodObject<typeof shape>>;

const TWILIO = ['TWILIO_ACCOUNT_SID', 'TWILIO_AUTH_TOKEN', 'TWILIO_FROM'] as const;

export function readProviderSettings(env: Environment): ProviderSettings {
  const settings = readSettings(shape, env);
  const missing = TWILIO.filter((name) => !settings[name]);
  if (missing.length > 0 && missing.length < TWILIO.length)
    throw new SettingsError(missing.map((name) => `${name}: it is not set, and Twilio needs it`).join('\n'));
  return settings;
}
