import escapeHtml from 'escape-html';
import PostalMime from 'postal-mime';
import { Reply } from '../../base/http/reply.ts';
import { type ProviderServer, startProviderServer } from './provider-server.ts';
import type { Received } from './received.ts';
import type { ReceivedMail } from './smtp.ts';

const LISTED = 100;
const STYLE = `body { font: 16px/1.5 system-ui; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
  td, th { text-align: left; padding-right: 1.5rem } pre { white-space: pre-wrap; overflow-wrap: anywhere }`;

const page = (status: number, title: string, body: string): Reply =>
  new Reply(
    status,
    `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
    <title>${escapeHtml(title)}</title><style>${STYLE}</style><h1>${escapeHtml(title)}</h1>${body}`,
    {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'",
    },
  );

async function row({ number, to, raw }: ReceivedMail): Promise<string> {
  const { subject } = await PostalMime.parse(raw.slice(0, raw.indexOf('\r\n\r\n') + 4));
  return `<tr><td>${escapeHtml(to.join(', '))}<td><a href="/${number}">${escapeHtml(subject || '(no subject)')}</a>`;
}

async function list({ items, count }: Received<ReceivedMail>): Promise<Reply> {
  const rows = await Promise.all(items.slice(-LISTED).reverse().map(row));
  const table = `<table><tr><th>To<th>Subject${rows.join('')}</table>`;
  return page(200, "The demo's mail", `<p>The newest ${rows.length} of ${count}.</p>${table}`);
}

async function show({ from, to, raw }: ReceivedMail): Promise<Reply> {
  const { subject = '', text = '' } = await PostalMime.parse(raw);
  return page(
    200,
    subject,
    `<p>From ${escapeHtml(from)} to ${escapeHtml(to.join(', '))}. <a href="/">All mail</a></p>
    <pre>${escapeHtml(text)}</pre><details><summary>Source</summary><pre>${escapeHtml(raw)}</pre></details>`,
  );
}

/** Shows what the SMTP stand-in got. A mail's own HTML is shown only as source. */
export const startMailPage = (received: Received<ReceivedMail>): Promise<ProviderServer> =>
  startProviderServer(({ url }) => {
    if (url === '/') return list(received);
    const mail = received.items.findLast(({ number }) => url === `/${number}`);
    return mail ? show(mail) : page(404, 'There is no such mail', '<a href="/">All mail</a>');
  });
