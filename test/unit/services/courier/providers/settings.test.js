import { expect, test } from 'vitest';
import { readProviderSettings } from '../../../../../services/courier/providers/settings.ts';

test.each([
  [{ SMTP_URL: 'https://user:hidden@mail.example' }, 'SMTP_URL'],
  [{ MAIL_FROM: 'hidden' }, 'MAIL_FROM'],
  [{ MAIL_RATE: '0' }, 'MAIL_RATE'],
  [{ FCM_CREDENTIALS: 'hidden' }, 'FCM_CREDENTIALS'],
  [{ FCM_CREDENTIALS: '{"project_id":"p","client_email":"e","private_key":"hidden"}' }, 'FCM_CREDENTIALS'],
  [{ TWILIO_AUTH_TOKEN: 'hidden' }, 'TWILIO_ACCOUNT_SID'],
  [{ SMS_GATEWAY_URL: 'hidden' }, 'SMS_GATEWAY_URL'],
  [{ SMS_GATEWAY_URL: 'https://user:hidden@sms.example' }, 'SMS_GATEWAY_URL'],
])('%o is refused by name, without its value', (env, name) => {
  expect(() => readProviderSettings(env)).toThrow(new RegExp(`^${name}: it (?![^]*hidden)`));
});

test.each([
  ['post@host.example', ''],
  ['Host <post@host.example>', 'Host'],
  ['"Host, Inc." <post@host.example>', 'Host, Inc.'],
])('MAIL_FROM may be %s', (MAIL_FROM, name) => {
  expect(readProviderSettings({ MAIL_FROM }).MAIL_FROM).toEqual({ name, address: 'post@host.example' });
});
