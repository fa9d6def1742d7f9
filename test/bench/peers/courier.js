import { Queue, Worker } from 'bullmq';
import nodemailer from 'nodemailer';
import { Pool } from 'undici';
import { compose } from '../../../services/courier/providers/email/compose.ts';

export const AT_ONCE = 256;
export const MAIL_CONNECTIONS = 20;

export function poster(url) {
  const pool = new Pool(url);
  return async (body) => {
    const answer = await pool.request({
      path: '/send',
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    return { status: answer.statusCode, answer: await answer.body.text() };
  };
}

export async function eachAtOnce(items, atOnce, work) {
  const left = items.values();
  await Promise.all(
    Array.from({ length: atOnce }, async () => {
      for (const item of left) await work(item);
    }),
  );
}

const smsFor = ({ id, phone }, text) => ({ id, to: phone, text });

/** The limit: nothing is queued, and nothing is recorded. */
export const withoutQueue = (post, people, text) =>
  eachAtOnce(people, AT_ONCE, (person) => post(smsFor(person, text)));

/** A job for each person, whose result in Redis is the recorded outcome. */
export async function bullmqCourier(connection, post) {
  const queue = new Queue('sms', { connection });
  const worker = new Worker('sms', ({ data }) => post(data), { connection, concurrency: AT_ONCE });
  await worker.waitUntilReady();
  return {
    setConcurrency: (concurrency) => (worker.concurrency = concurrency),
    async send(people, text) {
      let left = people.length;
      const recorded = new Promise((resolve) =>
        worker.removeAllListeners('completed').on('completed', () => --left === 0 && resolve()),
      );
      for (let start = 0; start < people.length; start += 1000) {
        await queue.addBulk(
          people.slice(start, start + 1000).map((person) => ({ name: 'sms', data: smsFor(person, text) })),
        );
      }
      await recorded;
    },
    close: () => Promise.all([worker.close(), queue.close()]),
  };
}

export async function bareNodemailer(port, people, { subject, text }) {
  const transport = nodemailer.createTransport({
    host: '127.0.0.1',
    port,
    pool: true,
    maxConnections: MAIL_CONNECTIONS,
    maxMessages: Infinity,
  });
  // The same mail as a broadcast's, with its Message-ID and its unsubscribe link and headers.
  await eachAtOnce(people, 4 * MAIL_CONNECTIONS, ({ id, email }) => {
    const unsubscribeUrl = `http://127.0.0.1:8080/unsubscribe/${id.padEnd(72, 'x')}`;
    const letter = { id, subject, text, sender: {}, recipient: { email }, unsubscribeUrl };
    return transport.sendMail(compose(letter, { name: '', address: 'depot@example.com' }));
  });
  transport.close();
}
