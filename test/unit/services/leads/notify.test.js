import { expect, test } from 'vitest';
import { leadNotice } from '../../../../services/leads/notify.ts';

const notice = (fields) =>
  leadNotice({ id: 'lead_1', tenant: 't', dealer: 'd1', ...fields }, 'd1@example.com');

test('a notice has the buyer, the ad and the question, and replies go to the buyer', () => {
  const buyer = {
    name: 'buyer\r\n17',
    email: ' buyer-17@example.com',
    phone: '0612',
    text: 'Still\nfor sale?',
  };
  expect(notice({ ...buyer, ad: 'a1', adDetails: { title: 'Kia Niro' } })).toMatchObject({
    to: { email: 'd1@example.com' },
    replyTo: 'buyer-17@example.com',
    subject: 'New lead from buyer 17 for Kia Niro',
    text: expect.stringContaining('Phone: 0612\nAd: Kia Niro\n\nStill\nfor sale?'),
  });
});

test('a mistyped address is shown, but is no Reply-To', () => {
  const { replyTo, subject, text } = notice({ email: 'buyer-17 at example.com', ad: 'a1' });
  expect([replyTo, subject]).toEqual([undefined, 'New lead for ad a1']);
  expect(text).toContain('Email: buyer-17 at example.com');
});
