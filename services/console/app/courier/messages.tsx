import { Megaphone } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import {
  Badge,
  Card,
  count,
  Empty,
  href,
  Notice,
  Page,
  PagedTable,
  path,
  Tabs,
  Time,
  useSession,
  type Views,
} from '../kit/index.ts';
import { Compose } from './compose.tsx';
import { MessageView } from './message-view.tsx';
import { audienceOf, byChannel, CHANNELS, type Summary } from './message.ts';
import { Sender } from './sender.tsx';

const Frame = ({ children }: { children: ComponentChildren }): VNode => (
  <Page
    title="Messages"
    about="One message to many people, by inbox, email, push and SMS."
    actions={
      useSession().mayChange && (
        <a class="button primary" href={href('/messages/new')}>
          New message
        </a>
      )
    }
  >
    <Tabs
      tabs={[
        ['All messages', '/messages'],
        ['Preferences', '/messages/preferences'],
      ]}
    />
    {children}
  </Page>
);

function Subject({ id, subject, cancelledAt, sendAt }: Summary): VNode {
  const isToCome = sendAt !== undefined && Date.parse(sendAt) > Date.now();
  return (
    <>
      <a href={href(path`/messages/${id}`)}>{subject}</a>{' '}
      {cancelledAt ? <Badge>cancelled</Badge> : isToCome && <Badge tone="warn">scheduled</Badge>}
    </>
  );
}

const sizesOf = ({ totals }: Summary): string =>
  byChannel(totals)
    .map(([channel, size]) => `${CHANNELS[channel]} ${count(size)}`)
    .join(' · ');

const Messages = (): VNode => (
  <Frame>
    <Card>
      <PagedTable<Summary>
        label="Messages"
        from="/v1/messages"
        everyMs={5000}
        columns={[
          { title: 'Subject', cell: (message) => <Subject {...message} /> },
          { title: 'To', cell: audienceOf },
          {
            title: 'Audience by channel',
            minor: true,
            cell: (message) => <span class="muted">{sizesOf(message) || '–'}</span>,
          },
          { title: 'When', cell: ({ sendAt, createdAt }) => <Time at={sendAt ?? createdAt} ago /> },
        ]}
        empty={
          <Empty title="No messages yet" icon={Megaphone}>
            A manager adds <a href={href('/recipients')}>recipients</a>, and then presses New message.
          </Empty>
        }
      />
    </Card>
  </Frame>
);

const NewMessage = (): VNode =>
  useSession().mayChange ? (
    <Compose />
  ) : (
    <Frame>
      <Notice>Only a manager can send a message.</Notice>
    </Frame>
  );

export const views: Views = {
  '/messages': Messages,
  '/messages/new': NewMessage,
  '/messages/preferences': () => (
    <Frame>
      <Sender />
    </Frame>
  ),
  '/messages/:id': MessageView,
};
