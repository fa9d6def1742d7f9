import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../infra/ports.ts';
import { findProgram } from '../../infra/programs.ts';
import { startProviderStandIns } from '../../services/demo/stand-ins/providers.ts';
import { CHANNELS, courierTenant } from '../support/courier.js';
import { startInstance } from '../support/instance.js';
import { testFolder } from '../support/test-folder.js';

async function startMailpit() {
  const [smtp, web] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const flags = ['--smtp-disable-rdns', '--disable-version-check', '--max', '0', '--quiet'];
  const mailpit = execa(
    await findProgram('mailpit', 'mailpit', () => {}),
    ['--smtp', smtp, '--listen', web, '--database', join(testFolder(), 'mail.db'), ...flags],
    { reject: false },
  );
  onTestFinished(() => mailpit.kill('SIGKILL') && mailpit);
  const list = async () => (await (await fetch(`http://${web}/api/v1/messages?limit=50000`)).json()).messages;
  await expect.poll(list).toEqual([]);
  return { url: `smtp://${smtp}`, list };
}

test('20,000 people get inbox, email and push, and 500 of them an SMS, each once', async () => {
  const mailpit = await startMailpit();
  const standIns = await startProviderStandIns();
  onTestFinished(() => standIns.close());
  const instance = await startInstance({ env: { ...standIns.env, SMTP_URL: mailpit.url } });
  onTestFinished(() => instance.remove());
  const { people, send, done } = await courierTenant(instance, 20_000, (index) => ({
    tags: index < 500 ? ['chosen'] : [],
  }));

  const all = { sent: 20_000 };
  const id = await send({ channels: CHANNELS, only: { sms: 'chosen' } });
  expect(await done(id, 800_000)).toMatchObject({ inbox: all, email: all, push: all, sms: { sent: 500 } });
  const sorted = (items, pick) => items.map(pick).sort();
  expect(sorted(await mailpit.list(), ({ To }) => To[0].Address)).toEqual(
    sorted(people, ({ email }) => email),
  );
  expect(sorted(standIns.fcm.received.items, ({ token }) => token)).toEqual(
    sorted(people, ({ push }) => push[0].fcmToken),
  );
  expect(sorted(standIns.twilio.received.items, ({ to }) => to)).toEqual(
    sorted(people.slice(0, 500), ({ phone }) => phone),
  );
});
