import { hash, randomBytes } from 'node:crypto';

/** An id that says what it names: `key_3f9a…`. */
export const newId = (kind: string): string => `${kind}_${randomBytes(10).toString('hex')}`;

/** The same id for the same parts, so that a replay or a repeated request lands on the same thing. */
export const derivedId = (kind: string, ...parts: (string | number)[]): string =>
  `${kind}_${hash('sha256', JSON.stringify(parts)).slice(0, 24)}`;

export const newSecret = (prefix: string): string => prefix + randomBytes(24).toString('base64url');
