import type { Caller } from '../../base/http/caller.ts';
import type { FindTenant, Platform } from '../../base/job.ts';
import { roleOf } from '../roles.ts';
import type { Holder, Holders } from './holders.ts';
import type { Tokens } from './tokens.ts';

/** Hands a mail straight to a mail server, past every topic and store. Gives why it failed, if it did. */
export type SendMail = (mail: { to: string; subject: string; text: string }) => Promise<string | undefined>;

export interface Occasion {
  subject: string;
  opening: string;
  lifeMs: number;
  lifeInWords: string;
}

export const ASKED: Occasion = {
  subject: 'Sign in to Milepost',
  opening: 'Someone asked to sign in to Milepost with this address. If that was not you, ignore this mail.',
  lifeMs: 15 * 60_000,
  lifeInWords: '15 minutes',
};

export const INVITED: Occasion = {
  subject: 'You are invited to Milepost',
  opening: 'You have been given access to Milepost.',
  lifeMs: 24 * 3_600_000,
  lifeInWords: '24 hours',
};

const MAX_LINKS = 1000;

/** The token is in the fragment, which a browser sends to no server or proxy. */
export const linkTo = (publicUrl: string, token: string): string => `${publicUrl}/sign-in#token=${token}`;

interface Parts {
  links: Tokens;
  holders: Holders;
  findTenant: FindTenant;
  sendMail: SendMail;
}

/** Gives the function that mails an address one link for each holder, and says whether the mail went. */
export function linkMailer({ publicUrl, log }: Platform, { links, holders, findTenant, sendMail }: Parts) {
  async function describe(caller: Caller): Promise<string> {
    const role = caller.dealer ? `dealer ${caller.dealer}` : roleOf(caller);
    const tenant = caller.tenant && (await findTenant(caller.tenant));
    // On one line, so that no name can pose as another entry.
    return `As ${role}${tenant ? ` at ${tenant.name}` : ''}:`.replace(/[\s\p{Cc}]+/gu, ' ');
  }

  return async (to: string, all: Holder[], occasion: Occasion): Promise<boolean> => {
    const offers = await Promise.all(
      all.slice(0, MAX_LINKS).map(async (holder) => {
        const caller = await holders.callerOf(holder);
        if (!caller) return [];
        return { label: await describe(caller), token: await links.issue({ holder }, occasion.lifeMs) };
      }),
    ).then((each) => each.flat());
    if (offers.length === 0) return false;

    const text = [
      occasion.opening,
      ...offers.map(({ label, token }) => `${label}\n${linkTo(publicUrl, token)}`),
      `A link works once, within ${occasion.lifeInWords}. Ask for a new one at ${publicUrl}/sign-in\n`,
    ].join('\n\n');
    const failure = await sendMail({ to, subject: occasion.subject, text });
    if (failure === undefined) return true;
    // A refusal may quote the mail, so its links end before the log has it.
    await Promise.all(offers.map(({ token }) => links.end(token)));
    log.warn({ reason: failure.replaceAll(to, 'the recipient') }, 'a sign-in mail was not sent');
    return false;
  };
}
