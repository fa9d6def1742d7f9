import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { SMTPServer } from 'smtp-server';
import { LOOPBACK } from './provider-server.ts';
import { Received } from './received.ts';

export interface ReceivedMail {
  /** Counts from 1. */
  number: number;
  from: string;
  to: string[];
  raw: string;
}

export interface SmtpStandIn {
  /** With its login. */
  url: string;
  received: Received<ReceivedMail>;
  /** Answers 421 while `down`. */
  steer: { down?: boolean };
  /** Senders' or recipients' addresses, each with its reply: `550 5.1.1 No such user` for a hard bounce. */
  refusals: Map<string, string>;
  /** How many there have been. */
  connections(): number;
  close(): Promise<void>;
}

const MAX_MAIL_BYTES = 5_000_000;

const refusal = (reply?: string): Error | undefined =>
  reply ? Object.assign(new Error(reply.slice(4)), { responseCode: parseInt(reply) }) : undefined;

export async function startSmtp(): Promise<SmtpStandIn> {
  const password = randomUUID();
  const received = new Received<ReceivedMail>();
  const steer: SmtpStandIn['steer'] = {};
  const refusals = new Map<string, string>();
  const replyTo = (address: string): Error | undefined =>
    refusal(steer.down ? '421 4.3.2 Service not available' : refusals.get(address));
  let connections = 0;

  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    size: MAX_MAIL_BYTES,
    closeTimeout: 1,
    onAuth: (login, _session, done) =>
      login.password === password
        ? done(null, { user: login.username })
        : done(refusal('535 5.7.8 Wrong password')),
    onMailFrom: ({ address }, _session, done) => done(replyTo(address)),
    onRcptTo: ({ address }, _session, done) => done(replyTo(address)),
    onData(stream, { envelope: { mailFrom, rcptTo } }, done) {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => stream.sizeExceeded || chunks.push(chunk));
      stream.on('end', () => {
        if (stream.sizeExceeded) return done(refusal('552 5.3.4 Message too big'));
        const raw = Buffer.concat(chunks).toString();
        const to = rcptTo.map(({ address }) => address);
        received.add(
          { number: received.count + 1, from: mailFrom ? mailFrom.address : '', to, raw },
          raw.length,
        );
        done(null, `Queued as ${received.count}`);
      });
    },
  });
  // A client that is killed resets its connections.
  smtp.on('error', () => undefined);
  smtp.server.on('connection', () => connections++);
  await once(smtp.listen(0, LOOPBACK), 'listening');

  return {
    url: `smtp://milepost:${password}@${LOOPBACK}:${(smtp.server.address() as AddressInfo).port}`,
    received,
    steer,
    refusals,
    connections: () => connections,
    close: () => new Promise((resolve) => smtp.close(resolve)),
  };
}
