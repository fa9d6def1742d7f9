import { join } from 'node:path';
import { execa } from 'execa';
import PostalMime from 'postal-mime';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../../../infra/ports.ts';
import { findProgram } from '../../../../infra/programs.ts';
import { letterTo, openProviders, ownStandIns } from '../../../support/providers.js';
import { testFolder } from '../../../support/test-folder.js';

const email = 'driver@acme.example';

async function open(changeEnv = () => ({})) {
  const standIns = await ownStandIns();
  const { providers } = (await openProviders({ ...standIns.env, ...changeEnv(standIns) })).email;
  return {
    ...standIns,
    providers,
    send: (fields, to) => providers[0].send(letterTo({ email, ...to }, fields)),
  };
}

test('mailpit gets the sender, a stable id, both bodies and one-click unsubscribe', async () => {
  const program = await findProgram('mailpit', 'mailpit', () => {});
  const [smtp, web] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const flags = [
    '--smtp-disable-rdns',
    '--disable-version-check',
    '--database',
    join(testFolder(), 'mail.db'),
  ];
  const mailpit = execa(program, ['--smtp', smtp, '--listen', web, ...flags], { reject: false });
  onTestFinished(() => mailpit.kill('SIGKILL') && mailpit);
  const get = async (path) => (await fetch(`http://${web}/api/v1/${path}`)).json();
  await expect.poll(() => get('messages')).toMatchObject({ total: 0 });

  const { providers } = (await openProviders({ SMTP_URL: `smtp://${smtp}`, MAIL_FROM: 'post@host.example' }))
    .email;
  const unsubscribeUrl = `https://host.example/u/${'x'.repeat(90)}?a=1&b=2`;
  const letter = letterTo(
    { email, name: 'Zoë, night shift' },
    {
      subject: 'Dépôt fermé 🚚',
      html: '<body><b>North gate</b></body>',
      sender: { name: 'Acme', address: 'office@acme.example' },
      replyTo: 'desk@acme.example',
      unsubscribeUrl,
    },
  );
  await expect.poll(() => providers[0].send(letter)).toMatchObject({ kind: 'sent' });

  const mail = await get('message/latest');
  expect(mail).toMatchObject({
    MessageID: `${letter.id}@host.example`,
    From: { Name: 'Acme', Address: 'office@acme.example' },
    To: [{ Name: 'Zoë, night shift', Address: email }],
    ReplyTo: [{ Address: 'desk@acme.example' }],
    Subject: 'Dépôt fermé 🚚',
    ListUnsubscribe: { Links: [unsubscribeUrl], HeaderPost: 'List-Unsubscribe=One-Click', Errors: '' },
  });
  expect(mail.Text).toContain(`Unsubscribe: ${unsubscribeUrl}`);
  expect(mail.HTML).toContain('?a=1&amp;b=2">Unsubscribe</a></p></body>');
});

test('line breaks make no header and no recipient, and only broadcasts offer to unsubscribe', async () => {
  const { send, smtp } = await open();
  const text = 'x\r\nBcc: other@acme.example\r\nX-Added: 1';
  await send({ subject: text, sender: { name: text }, replyTo: text }, { name: text });
  const [{ from, to, raw }] = smtp.received.items;
  expect({ from, to }).toEqual({ from: 'courier@milepost.example', to: [email] });
  const names = (await PostalMime.parse(raw)).headers.map(({ key }) => key);
  expect(names.filter((name) => /bcc|x-added|list-/.test(name))).toEqual([]);
});

test('no odd address or text passes for an outage', async () => {
  const { send } = await open();
  for (const odd of ['a b', 'a\r\nb', 'a\0b', '<a>', '"', 'é', '\ud800', 'a,b', 'x'.repeat(2000)]) {
    const address = `${odd}@acme.example`;
    const verdicts = await Promise.all([
      send({}, { email: address }),
      send({ sender: { address }, replyTo: address }),
      send({ subject: odd, text: odd, html: odd, sender: { name: odd } }, { name: odd }),
    ]);
    expect(
      verdicts.filter(({ kind }) => kind === 'down'),
      odd,
    ).toEqual([]);
  }
});

test('connections are capped and kept', async () => {
  const { send, smtp } = await open(() => ({ MAIL_CONNECTIONS: '2' }));
  await Promise.all(Array.from({ length: 250 }, () => send()));
  expect([smtp.received.count, smtp.connections()]).toEqual([250, 2]);
});

test("a recipient's refusal is classed by the server's reply", async () => {
  const { send, smtp } = await open();
  for (const [answer, kind, bounced] of [
    ['550 5.1.1 No such user', 'refused', true],
    ['550 Requested action not taken: mailbox unavailable', 'refused', true],
    ['552 5.2.2 Mailbox full', 'refused', false],
    ['550 5.7.1 Blocked as spam', 'refused', false],
    ['554 5.7.1 Relay access denied', 'refused', false],
    ['550 5.2.1 This account is disabled', 'refused', true],
    ['550 5.2.1 The user is receiving mail at a rate that prevents more', 'later'],
    ['450 4.2.0 Greylisted', 'later'],
    ['550 5.1.0 Sender address rejected: User unknown', 'down'],
    ['530 5.7.0 Authentication required', 'down'],
  ]) {
    smtp.refusals.set(email, answer);
    expect(await send()).toEqual({ kind, answer, bounced });
  }
});

test("the operator's refused sender is an outage, and a tenant's fails that mail alone", async () => {
  const { send, smtp } = await open();
  for (const address of ['courier@milepost.example', 'office@acme.example'])
    smtp.refusals.set(address, '553 5.7.1 Not yours');
  expect(await send()).toMatchObject({ kind: 'down' });
  expect(await send({ sender: { address: 'office@acme.example' } })).toMatchObject({
    kind: 'refused',
    bounced: false,
  });
});

test('a wrong login, 421 and a stopped server are outages', async () => {
  const { send, smtp, providers } = await open(({ smtp }) => ({
    SMTP_FALLBACK_URL: smtp.url.replace('@', 'wrong@'),
  }));
  expect(await providers[1].send(letterTo({ email }))).toEqual({
    kind: 'down',
    answer: expect.stringContaining('535'),
  });
  smtp.steer.down = true;
  expect(await send()).toMatchObject({ kind: 'down' });
  smtp.steer.down = false;
  expect(await send()).toMatchObject({ kind: 'sent' });
  await smtp.close();
  expect(await send()).toMatchObject({ kind: 'down' });
  expect(smtp.received.count).toBe(1);
});

test("the demo's page shows users' text as text", async () => {
  const { send, mailUrl } = await open();
  await send({ subject: '<i>é</i>', text: '<i>é</i>', html: '<i>é</i>' });
  for (const path of ['/', '/1']) {
    const page = await (await fetch(mailUrl + path)).text();
    expect(page).toContain('&lt;i&gt;é&lt;/i&gt;');
    expect(page).not.toContain('<i>');
  }
});
