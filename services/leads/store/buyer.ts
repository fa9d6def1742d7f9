import { readPhone } from '../../base/phone.ts';

const LONGEST_KEY = 254;

const emailKey = (email: string): string => email.trim().toLowerCase().slice(0, LONGEST_KEY);

// +31 (0)6 1234 5678 and 0031612345678 are one number.
const phoneKey = (phone: string): string =>
  phone
    .replace(/\(0\)|\D/g, '')
    .replace(/^0+/, '')
    .slice(0, LONGEST_KEY);

/** The keys under which a lead's buyer is found. */
export const buyerKeys = ({ email, phone }: { email: string | null; phone: string | null }): string[] =>
  [emailKey(email ?? ''), phoneKey(phone ?? '')].filter(Boolean);

/** The keys to look for. A number with a country code also finds leads that left the code out. */
export function searchKeys(emailOrPhone: string): string[] {
  if (emailOrPhone.includes('@')) return [emailKey(emailOrPhone)];
  // In a query, a + that was not escaped arrives as a space.
  const number = readPhone(emailOrPhone.replace(/^ /, '+'));
  return [emailOrPhone, typeof number === 'string' ? '' : number.nationalNumber]
    .map(phoneKey)
    .filter(Boolean);
}

/** The keys of all that looks like an email address or a phone number in a body of any form. */
export function keysIn(body: string): string[] {
  const text = body.replace(/%40|\\u0040/g, '@');
  const emails = text.split(/[\s"<>(),;:=&\\[\]{}]+/).filter((word) => word.includes('@'));
  const phones = text.match(/\d[\d ()./-]{5,24}/g) ?? [];
  return [
    ...new Set([...emails.map((email) => emailKey(email.replace(/^'|['.]$/g, ''))), ...phones.map(phoneKey)]),
  ];
}
