import { type KeyObject, verify } from 'node:crypto';

export interface Claims {
  aud?: string;
  iss?: string;
  sub?: string;
  scope?: string;
  exp: number;
}

const decode = <Value>(part: string): Value => JSON.parse(Buffer.from(part, 'base64url').toString()) as Value;

/** The claims of a token that `key` signed, and that runs out within `longestS` seconds. */
export function verifiedClaims(
  token: string,
  alg: 'RS256' | 'ES256',
  key: KeyObject,
  longestS: number,
): Claims | undefined {
  const [header = '', payload = '', signature = ''] = token.split('.');
  const signed = Buffer.from(`${header}.${payload}`);
  if (!verify('sha256', signed, { key, dsaEncoding: 'ieee-p1363' }, Buffer.from(signature, 'base64url')))
    return undefined;
  const claims = decode<Claims>(payload);
  const leftS = claims.exp - Date.now() / 1000;
  return decode<{ alg: string }>(header).alg === alg && leftS > 0 && leftS <= longestS ? claims : undefined;
}
