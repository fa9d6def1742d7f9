import { type CountryCode, parsePhoneNumberFromString, type PhoneNumber } from 'libphonenumber-js';
import { z } from 'zod';
import { shown } from './files/file-error.ts';

const NO_COUNTRY = "has no country code; start it with +, or set the tenant's country with PATCH /v1/courier";

const parse = (text: string, defaultCountry?: CountryCode): PhoneNumber | undefined =>
  parsePhoneNumberFromString(text, { defaultCountry, extract: false });

/** A phone number as people and spreadsheets write it, made E.164. `country` is for those without a code. */
export const phoneNumber = (country?: CountryCode | null): z.ZodType<string, string> =>
  z
    .string()
    .max(60)
    .transform((given, context) => {
      const read = readPhone(given, country ?? undefined);
      if (typeof read !== 'string') return read.number;
      context.addIssue(`${shown(given)} ${read}`);
      return z.NEVER;
    });

export const lacksCountry = (given: string): boolean =>
  !given.startsWith('+') && readPhone(given) === NO_COUNTRY;

/** The number, or what is wrong with it. */
export function readPhone(given: string, country?: CountryCode): PhoneNumber | string {
  const text = given
    .replace(/\p{Cf}/gu, '') // Direction marks, which come along when a number is copied from a phone.
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(?:'|tel:)|^="(.*)"$/i, '$1')
    .replace(/^(\+?\d{7,})[.,]00?$/, '$1')
    .replace(/^\((\+\d+)\)/, '$1');
  if (/^\+?[\d.,]+e\+?\d+$|^-/i.test(text))
    return 'lost digits when a spreadsheet took it for a number; format the column as text and enter it again';

  const asDialled = parse(text, country);
  const number = asDialled?.isPossible() || !text.startsWith('00') ? asDialled : parse(`+${text.slice(2)}`);
  if (!number && !country && /^[(\d]/.test(text)) return NO_COUNTRY;
  if (!number?.isPossible()) return 'is not a possible phone number; write it as +31612345678';
  if (number.ext) return 'has an extension, which a text message cannot reach';

  // A spreadsheet drops a leading 0 and a leading + alike, so bare digits may have had either.
  const abroad = /^[1-9]\d+$/.test(text) ? parse(`+${text}`) : undefined;
  if (abroad?.isValid() && abroad.number !== number.number) {
    if (number.formatNational().replace(/\D/g, '') !== text)
      return `could be ${number.number} or ${abroad.number}; start it with + and its country code`;
  }
  return number;
}
