import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
import type { MessageStatus } from '../../courier/messages/status.ts';
import { Api, path } from '../api.ts';
import { integer, repeated, tenantLeaf, time } from '../arguments.ts';
import { count, plain, print, table, type TenantOptions } from '../output.ts';
import { UsageError } from '../usage.ts';

interface SendOptions extends TenantOptions {
  to?: string[];
  tag?: string;
  all?: boolean;
  subject: string;
  text?: string;
  textFile?: string;
  htmlFile?: string;
  channels: string;
  only?: string[];
  sendAt?: string;
  expiresAt?: string;
  urgent?: boolean;
  preview?: boolean;
  test?: string;
}

interface Preview {
  size: number;
  channels: Record<string, number>;
  sample: { subject: string; text: string };
}

const showStatus = ({ subject, state, channels }: MessageStatus): string =>
  `${plain(subject)}: ${state}\n\n${table(Object.entries(channels).map(([channel, counts]) => ({ channel, ...counts })))}`;

async function messageFrom(options: SendOptions): Promise<object> {
  const { to, tag, all, subject, textFile, htmlFile, sendAt, expiresAt, urgent } = options;
  if (!options.text === !textFile) throw new UsageError('Give --text or --text-file.');
  return {
    to: { ids: to, tag, all },
    subject,
    text: options.text ?? (await readFile(textFile!, 'utf8')),
    html: htmlFile && (await readFile(htmlFile, 'utf8')),
    channels: options.channels.split(',').map((channel) => channel.trim()),
    only: Object.fromEntries(options.only?.map((pair) => pair.split(/=(.*)/s, 2)) ?? []) as object,
    sendAt,
    expiresAt,
    urgent,
  };
}

async function send(options: SendOptions): Promise<void> {
  const message = await messageFrom(options);
  const api = await Api.find(options);
  const { tenant, test } = options;
  const post = <Answer>(route: string, body: object): Promise<Answer> =>
    api.call('POST', route, { query: { tenant }, body });

  if (options.preview) {
    return print(
      options,
      await post<Preview>('/v1/messages/preview', message),
      ({ size, channels, sample }) => {
        const reach = Object.entries(channels).map((pair) => pair.join(' '));
        return `It would go to ${count(size, 'recipient')} (${reach.join(', ')}).\n\n${[sample.subject, '', ...sample.text.split('\n')].map(plain).join('\n')}`;
      },
    );
  }
  const accepted = await (test
    ? post<{ id: string }>('/v1/messages/test', {
        message,
        to: test.includes('@') ? { email: test } : { id: test },
      })
    : post<{ id: string }>('/v1/messages', message));
  print(
    options,
    accepted,
    ({ id }) =>
      `Accepted. Follow it with: milepost messages show ${id}${tenant ? ` --tenant ${tenant}` : ''}`,
  );
}

export function addMessageCommands(program: Command): void {
  const messages = program.command('messages').description('Send messages and follow them');

  tenantLeaf(
    messages,
    'send',
    'Send a message',
    'messages send --tenant acme --all --subject "Depot closed" --text "Hello {{ name }}" --channels inbox,email,sms --only sms=drivers',
  )
    .option('--to <id>', 'to this recipient; may be repeated', repeated)
    .option('--tag <tag>', 'to everyone with this tag')
    .option('--all', 'to everyone')
    .requiredOption('--subject <template>', 'the subject')
    .option('--text <template>', 'the text')
    .option('--text-file <file>', 'the text, from a file')
    .option('--html-file <file>', 'an HTML version for email and the inbox')
    .option('--channels <list>', 'of inbox, email, push and sms', 'inbox,email')
    .option('--only <channel=tag>', 'narrow a channel to a tag; may be repeated', repeated)
    .option('--send-at <time>', 'not before this time', time)
    .option('--expires-at <time>', 'not after this time', time)
    .option('--urgent', 'do not wait for quiet hours to end')
    .option('--preview', "send nothing; show it, with the audience's size")
    .option('--test <recipient>', 'send it only to this id or email address')
    .action(send);

  tenantLeaf(messages, 'list', 'List the newest messages', 'messages list --tenant acme')
    .option('--limit <count>', 'how many', integer(1), 20)
    .action(async (options: TenantOptions & { limit: number }) => {
      const api = await Api.find(options);
      const listed = await api.list<MessageStatus>('/v1/messages', { tenant: options.tenant }, options.limit);
      print(options, listed, () =>
        table(listed.map(({ id, createdAt, subject }) => ({ id, created: createdAt, subject }))),
      );
    });

  for (const [verb, description] of [
    ['show', "Show a message's counts by channel"],
    ['cancel', 'Stop what has not been sent yet'],
    ['resend', 'Send again to only those who were missed'],
  ] as const) {
    tenantLeaf(
      messages,
      `${verb} <id>`,
      description,
      `messages ${verb} msg_5d41402abc4b2a76b971 --tenant acme`,
    ).action(async (id: string, options: TenantOptions) => {
      const [method, action] = verb === 'show' ? ['GET', ''] : ['POST', `/${verb}`];
      const api = await Api.find(options);
      print(
        options,
        await api.call<MessageStatus>(method, path`/v1/messages/${id}` + action, {
          query: { tenant: options.tenant },
        }),
        showStatus,
      );
    });
  }
}
