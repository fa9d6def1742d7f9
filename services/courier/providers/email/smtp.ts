import type { Mail, SMTPPoolSentMessageInfo } from 'nodemailer';
import { brief } from '../answers.ts';
import type { Provider } from '../provider.ts';
import { compose, type Mailbox } from './compose.ts';
import { judgeFailure, type SmtpFailure } from './refusals.ts';

const SEND_TIMEOUT_MS = 15_000;

export async function openPool(url: string, maxConnections: number): Promise<Mail<SMTPPoolSentMessageInfo>> {
  const [{ createTransport }, { inOnePiece }] = await Promise.all([
    import('nodemailer'),
    import('./whole.ts'),
  ]);
  return createTransport({
    url,
    pool: true,
    maxConnections,
    // The default reconnects after 100 mails, and rests for 100 ms each time.
    maxMessages: Infinity,
    maxRequeues: 1,
    connectionTimeout: 5000,
    disableFileAccess: true,
    disableUrlAccess: true,
  }).use('stream', inOnePiece);
}

export function smtpProvider(name: string, url: string, from: Mailbox, connections: number): Provider {
  let pool: ReturnType<typeof openPool> | undefined;
  return {
    name,
    async send(letter) {
      const transport = await (pool ??= openPool(url, connections));
      const mail = compose(letter, from);
      // Aborting takes the mail out of the pool's queue, so it cannot go out behind its own retry.
      const patience = new AbortController();
      const timer = setTimeout(() => patience.abort(), SEND_TIMEOUT_MS);
      mail.signal = patience.signal;
      try {
        return { kind: 'sent', answer: brief((await transport.sendMail(mail)).response ?? '') };
      } catch (error) {
        if (patience.signal.aborted)
          return { kind: 'down', answer: `no answer within ${SEND_TIMEOUT_MS} ms` };
        return judgeFailure(error as SmtpFailure, (letter.sender.address ?? from.address) !== from.address);
      } finally {
        clearTimeout(timer);
      }
    },
    close: async () => (await pool)?.close(),
  };
}
