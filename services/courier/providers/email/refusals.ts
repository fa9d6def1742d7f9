import { brief, unreachable } from '../answers.ts';
import type { Verdict } from '../provider.ts';

export interface SmtpFailure extends Error {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

// Closing the connection (RFC 5321), and a login that is missing or wrong (RFC 4954).
const SERVER_REPLIES = new Set([421, 454, 530, 535, 538]);
// RFC 3463: no such mailbox, no such domain, bad syntax, moved away, a null MX, and a disabled mailbox.
const DEAD_MAILBOX = /^5\.(1\.(1|2|3|6|10)|2\.1)$/;
const DEAD_MAILBOX_WORDS =
  /(unknown|no such|invalid) (user|mailbox|recipient)|(user|mailbox|recipient) (unknown|not found|unavailable)|does not exist/i;
// Gmail gives a mailbox that gets mail too fast the same 550 5.2.1 as a disabled one.
const BUSY_MAILBOX_WORDS = /receiving mail (at a rate|too quickly)/i;
// Postfix and others keep their refusal of a sender until the recipient is named.
const SENDER_WORDS = /\bsender (address|verify|rejected)/i;

/** What nodemailer's error means. A tenant's own sender that is refused must not stop other tenants' mail. */
export function judgeFailure(failure: SmtpFailure, tenantsSender: boolean): Verdict {
  const { code, command, response = failure.message, responseCode = 550 } = failure;
  if (code !== 'EENVELOPE' && code !== 'EMESSAGE') return unreachable(failure);

  const answer = brief(response);
  const status = /^\d{3}[ -]#?([45]\.\d+\.\d+)/.exec(response)?.[1];
  const tooLarge = code === 'EMESSAGE' || responseCode === 552;
  const aboutSender =
    (command === 'MAIL FROM' && !tooLarge) ||
    /^.\.1\.[78]$/.test(status ?? '') ||
    SENDER_WORDS.test(response);
  // 5.4.5 is how Gmail says that the day's quota is used up.
  if (SERVER_REPLIES.has(responseCode) || status === '5.4.5' || (aboutSender && !tenantsSender))
    return { kind: 'down', answer };
  if (responseCode < 500 || BUSY_MAILBOX_WORDS.test(response)) return { kind: 'later', answer };

  const vague = !status || /^5\.[015]\.0$/.test(status);
  const dead = vague ? DEAD_MAILBOX_WORDS.test(response) : DEAD_MAILBOX.test(status);
  return { kind: 'refused', answer, bounced: command === 'RCPT TO' && !aboutSender && dead };
}
