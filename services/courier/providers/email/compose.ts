import escapeHtml from 'escape-html';
import type { SendMailOptions } from 'nodemailer';
import type { Letter } from '../provider.ts';

export interface Mailbox {
  name: string;
  address: string;
}

/** Addresses are given as objects, so that nothing in a name is read as a further address. */
export function compose(letter: Letter, operator: Mailbox): SendMailOptions {
  const { sender, recipient, replyTo, text, html } = letter;
  const mail: SendMailOptions = {
    from: { name: sender.name ?? operator.name, address: sender.address ?? operator.address },
    to: { name: recipient.name ?? '', address: recipient.email! },
    replyTo: replyTo && { name: '', address: replyTo },
    // The operator's domain, since a tenant may change its own between two tries.
    messageId: `<${letter.id}@${operator.address.split('@')[1]}>`,
    subject: letter.subject,
    text,
    html,
  };
  if (!letter.unsubscribeUrl) return mail;

  const { href } = new URL(letter.unsubscribeUrl);
  mail.text = `${text}\n\nUnsubscribe: ${href}\n`;
  mail.html = html && atEndOfBody(html, `<p><a href="${escapeHtml(href)}">Unsubscribe</a></p>`);
  mail.headers = {
    // Prepared, so that it stays on one line: some mail services overlook a folded one.
    'List-Unsubscribe': { prepared: true, value: `<${href}>` },
    'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
  };
  return mail;
}

function atEndOfBody(html: string, footer: string): string {
  const end = html.search(/<\/body>|$/i);
  return html.slice(0, end) + footer + html.slice(end);
}
