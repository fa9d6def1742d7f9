import type { Logger } from 'pino';
import { z } from 'zod';
import { authorise } from '../../base/http/caller.ts';
import { refuseCrossSite } from '../../base/http/cross-site.ts';
import { found, HttpError } from '../../base/http/problem.ts';
import { route } from '../../base/http/route.ts';
import { email, text } from '../../base/http/shapes.ts';
import type { JobPart } from '../../base/job.ts';
import type { Allowance } from './attempts.ts';
import { ASKED, INVITED, linkTo } from './mail.ts';
import type { SignInParts } from './parts.ts';
import { requireRole, SMALL_BODY } from './session-routes.ts';

const REQUESTS: Allowance = { name: 'requests for a link', max: 30, withinMs: 60_000 };
// No longer than a link lives, so that a stranger who uses them up leaves the owner with links that work.
const MAILS: Allowance = { name: 'mails', max: 5, withinMs: ASKED.lifeMs };

// A printed link may lie in a terminal for a while, and is often clicked twice.
const PRINTED_LIFE_MS = 12 * 3_600_000;
const PRINTED_GRACE_MS = 10 * 60_000;

export function linkRoutes(parts: SignInParts, log: Logger): JobPart {
  const { publicUrl, users, holders, links, attempts, limit, mailLinks } = parts;
  const mailing = new Set<Promise<unknown>>();

  async function mailIfKnown(address: string): Promise<void> {
    if ((await attempts.count(MAILS, address)) === undefined)
      await mailLinks(address, await holders.withEmail(address), ASKED);
  }

  const byMail = route({
    method: 'POST',
    path: '/v1/sign-in-links',
    summary: 'Mail a sign-in link to an address, if it has access',
    access: 'public',
    body: z.strictObject({ email: z.string().trim().toLowerCase().pipe(email) }),
    ...SMALL_BODY,
    status: 202,
    answer: z.object({ detail: z.string() }),
    async handle({ body, incoming }) {
      refuseCrossSite(incoming, publicUrl);
      await limit(REQUESTS, incoming);
      // Not awaited: the time of the answer must not tell whether the address is known.
      const work = mailIfKnown(body.email)
        .catch((err: unknown) => log.warn({ err }, 'a sign-in mail was not sent'))
        .finally(() => mailing.delete(work));
      mailing.add(work);
      return { detail: 'If this address has access, a link is on its way.' };
    },
  });

  const printed = route({
    method: 'POST',
    path: '/v1/console-links',
    summary: 'Make a link that opens the console signed in with this key, or as a user',
    access: 'any',
    body: z.strictObject({ user: text(400).optional().describe("With an admin key: a user's id.") }),
    status: 201,
    answer: z.object({ url: z.string() }),
    idempotent: 'stored',
    async handle({ caller, body: { user }, incoming }) {
      if (user) {
        authorise({ access: 'admin' }, caller);
        const holder = holders.ofUser(found(await users.find(user), `user ${user}`));
        // It is passed on by mail or chat, where a scanner must not spend it.
        return { url: linkTo(publicUrl, await links.issue({ holder }, INVITED.lifeMs)) };
      }
      if (!/^Bearer /i.test(incoming.headers.authorization ?? ''))
        throw new HttpError(403, 'This takes a key; a session cannot copy itself.');
      requireRole(caller);
      const pass = { holder: holders.ofKey(caller), graceMs: PRINTED_GRACE_MS };
      return { url: `${linkTo(publicUrl, await links.issue(pass, PRINTED_LIFE_MS))}&go` };
    },
  });

  return { routes: [byMail, printed], close: () => Promise.all(mailing) };
}
