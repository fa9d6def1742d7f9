import { whole } from '../../../base/files/column-words.ts';

const PERSON = '(recipient|user|customer|contact|member|employee|person|subscriber|client|driver|staff)';
const EMAIL = '(e mail|mail)( (address|adres|adresse))?';
const NUMBER = '( (number|no|nr|num|nummer))?';
const PHONE = '(phone|telephone|tel|telefoon|telefon|téléphone|teléfono)';

const ranked = (...sources: string[]): RegExp[] => sources.map(whole);

export const COLUMN_NAMES = {
  id: ranked('id|recipient id', `(${PERSON}|external|record|unique) (id|number|no|nr)|uid|uuid`),
  email: ranked(
    `(${PERSON} |primary )?${EMAIL}|courriel|correo( electrónico)?`,
    `${EMAIL} 1( value)?`,
    `(work|business|home|personal|private) ${EMAIL}`,
  ),
  // A text message needs a mobile, so that wins from a plain "phone".
  phone: ranked(
    `(mobile|cell|cellular|sms|gsm|mobiel|mobil|handy|móvil)( ${PHONE})?${NUMBER}|msisdn`,
    `(${PERSON} |primary )?${PHONE}${NUMBER}`,
    `${PHONE} 1( value)?|contact number`,
    `(work|business|home|personal|private) (mobile|${PHONE})${NUMBER}`,
  ),
  name: ranked('(full|display) name', `(${PERSON} )?name|naam|nombre`),
  firstName: ranked('(first|given|fore) name|f name|first|voornaam|vorname|prénom'),
  lastName: ranked('(last|family|sur) name|l name|last|achternaam|nachname|nom|apellidos?'),
  tags: ranked('tags?', 'labels?|groups?|group membership|categories|segments?|lists?'),
  timezone: ranked('time zone|tz'),
};

export type Role = keyof typeof COLUMN_NAMES;
