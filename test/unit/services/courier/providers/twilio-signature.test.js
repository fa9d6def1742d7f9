import { expect, test } from 'vitest';
import { isSigned } from '../../../../../services/courier/providers/sms/twilio-callbacks.ts';

test("Twilio's published example is accepted, and not with another token, URL or field", () => {
  const url = 'https://mycompany.com/myapp.php?foo=1&bar=2';
  const body =
    'To=%2B18005551212&From=%2B14158675309&Digits=1234&Caller=%2B14158675309&CallSid=CA1234567890ABCDE';
  const check = (token, address, form) =>
    isSigned('RSOYDt4T1cUTdK1PDd93/VVr8B8=', token, new URL(address), new URLSearchParams(form));
  expect(check('12345', url, body)).toBe(true);
  expect(check('12345', url.replace('.com', '.com:8443'), body)).toBe(true);
  expect(check('54321', url, body)).toBe(false);
  expect(check('12345', `${url}3`, body)).toBe(false);
  expect(check('12345', url, `${body}F`)).toBe(false);
});
