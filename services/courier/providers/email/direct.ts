import { newId } from '../../../base/ids.ts';
import type { Recipient } from '../../recipients/recipient.ts';
import type { Letter, Provider } from '../provider.ts';

export interface DirectMail {
  to: string;
  subject: string;
  text: string;
}

/** For mail with a secret in it, which no topic or store may see. Gives why it failed, if it did. */
export async function sendDirectly(
  providers: Provider[],
  { to, subject, text }: DirectMail,
): Promise<string | undefined> {
  const id = newId('mail');
  const recipient = { email: to } as Recipient;
  const createdAt = Date.now();
  const letter: Letter = { id, tenant: '', message: id, recipient, subject, text, sender: {}, createdAt };
  let failure = 'SMTP_URL is not set';
  for (const provider of providers) {
    const { kind, answer } = await provider.send(letter);
    if (kind === 'sent') return undefined;
    failure = answer;
    if (kind === 'refused') break;
  }
  return failure;
}
