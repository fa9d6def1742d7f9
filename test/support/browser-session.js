import { apiOf } from './instance.js';

/** Signs in with `{ key }` or `{ token }`. Gives the answer, its cookie, and the API as that cookie reaches it. */
export async function signIn(url, proof, headers) {
  const answer = await apiOf(url).post('/v1/session', proof, headers);
  const cookie = answer.headers.get('set-cookie')?.split(';')[0];
  return { ...answer, cookie, api: apiOf(url, undefined, { cookie }) };
}

/** The tokens of the sign-in links in a text. */
export const tokensIn = (text) => [...text.matchAll(/\/sign-in#token=([\w-]+)/g)].map(([, token]) => token);
