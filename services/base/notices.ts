import type { MessageInput } from '../../sdk/index.ts';
import type { Subject } from './erasure.ts';

export interface Notice {
  /** Derived from what it tells of, so that it goes once however often it is published. */
  id: string;
  tenant: string;
  email: string;
  subject: string;
  text: string;
  replyTo?: string | null;
  /** The dealer or truck that it concerns. */
  about?: string;
  erasedWith?: Subject;
  /** For those that come in such numbers that they would bury the tenant's own messages. */
  unlisted?: boolean;
}

/** An email from Milepost itself, as an event for `messages`. Users' text in it is never read as a template. */
export const noticeMessage = ({ email, subject, text, ...rest }: Notice): MessageInput => ({
  ...rest,
  to: { email },
  subject: subject.slice(0, 500).toWellFormed(),
  text: text.slice(0, 100_000).toWellFormed(),
  channels: ['email'],
  literal: true,
  urgent: true,
});
