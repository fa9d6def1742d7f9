import fc from 'fast-check';
import MailComposer from 'nodemailer/lib/mail-composer';
import PostalMime from 'postal-mime';
import { expect, test } from 'vitest';
import { compose } from '../../../../../services/courier/providers/email/compose.ts';
import { written } from '../../../../../services/courier/providers/email/whole.ts';

const piece = fc.constantFrom(
  'word',
  ' ',
  '\t',
  '\n',
  '\r\n',
  '.',
  '=',
  '--',
  'é',
  '北門',
  '🚚',
  'x'.repeat(90),
);
const text = fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
const letters = fc.record({
  subject: text,
  text,
  html: fc.option(text, { nil: undefined }),
  unsubscribeUrl: fc.constantFrom(undefined, 'https://example.com/unsubscribe/1'),
});

// SMTP's data stream ends each line with CRLF, the last one too.
const onTheWire = (mail) => mail.replace(/\r?\n/g, '\r\n').replace(/(\r\n)?$/, '\r\n');

test("a mail in one piece reads as nodemailer's own does, in short lines of ASCII", async () => {
  await fc.assert(
    fc.asyncProperty(letters, async (letter) => {
      const mail = compose(
        { ...letter, id: 'd_1', sender: {}, recipient: { email: 'driver@example.com' } },
        { name: '', address: 'depot@example.com' },
      );
      const node = new MailComposer(mail).compile();
      const ours = onTheWire(written(node));
      const theirs = onTheWire(String(await node.build()));
      expect(await PostalMime.parse(ours)).toEqual(await PostalMime.parse(theirs));
      expect(ours.slice(ours.indexOf('\r\n\r\n'))).toMatch(/^([\t -~]{0,76}\r\n)*$/);
    }),
    { seed: 1, numRuns: 80 },
  );
});
