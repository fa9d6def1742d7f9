import { z } from 'zod';
import { HttpError } from '../../base/http/problem.ts';
import { Reply } from '../../base/http/reply.ts';
import { route, type Route } from '../../base/http/route.ts';
import type { Platform } from '../../base/job.ts';
import { sameSecret } from '../../base/secrets.ts';

type Unsubscribe = (tenant: string, recipient: string) => Promise<void>;

const page = (body: string): Reply =>
  new Reply(
    200,
    `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Unsubscribe</title><main>${body}</main></html>`,
    {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': "default-src 'none'; form-action 'self'; frame-ancestors 'none'",
      'referrer-policy': 'no-referrer',
    },
  );

/** One-click unsubscribing as in RFC 8058. Mail scanners open every link, so a GET only asks. */
export function createUnsubscribe(
  { secrets, publicUrl }: Platform,
  unsubscribe: Unsubscribe,
): { urlFor: (tenant: string, recipient: string) => string; routes: Route[] } {
  const signed = (who: string): string => `${who}.${secrets.sign(`unsubscribe ${who}`)}`;

  function open(token: string): [tenant: string, recipient: string] {
    const [who = ''] = token.split('.');
    if (!sameSecret(token, signed(who)))
      throw new HttpError(404, 'This link is not valid; it may have been cut short.');
    return JSON.parse(Buffer.from(who, 'base64url').toString()) as [string, string];
  }

  const shared = {
    path: '/unsubscribe/{token}',
    access: 'public' as const,
    params: z.object({ token: z.string() }),
    answer: ['text/html'],
  };
  return {
    urlFor: (tenant, recipient) =>
      `${publicUrl}/unsubscribe/${signed(Buffer.from(JSON.stringify([tenant, recipient])).toString('base64url'))}`,
    routes: [
      route({
        ...shared,
        method: 'GET',
        summary: 'Ask whether to unsubscribe from broadcast email',
        handle({ params }) {
          open(params.token);
          return page(
            '<h1>Stop these emails?</h1><p>Messages meant for you alone will still reach you.</p><form method="post"><button>Unsubscribe</button></form>',
          );
        },
      }),
      route({
        ...shared,
        method: 'POST',
        summary: 'Unsubscribe from broadcast email',
        async handle({ params }) {
          await unsubscribe(...open(params.token));
          return page('<h1>You are unsubscribed</h1>');
        },
      }),
    ],
  };
}
