import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  Action,
  api,
  Card,
  count,
  Dialog,
  Empty,
  PagedTable,
  path,
  Time,
  useGet,
  useSession,
} from '../kit/index.ts';
import { Letter } from './letter.tsx';
import type { Content } from './message.ts';

interface Entry extends Content {
  message: string;
  at: string;
  readAt?: string;
}

const EVERY_MS = 3000;

export function Inbox({ recipient }: { recipient: string }): VNode {
  const { mayChange } = useSession();
  const at = path`/v1/recipients/${recipient}/inbox`;
  const unread = useGet<{ unread: number }>(`${at}/unread`, {}, EVERY_MS).data?.unread;
  const [open, setOpen] = useState<Entry>();
  const close = (): void => setOpen(undefined);
  const markRead = (messages?: string[]): Promise<unknown> => api.post(`${at}/read`, { messages });
  return (
    <Card
      title="Inbox"
      about={unread ? `${count(unread)} unread` : 'Nothing unread'}
      actions={mayChange && !!unread && <Action run={() => markRead()}>Mark all as read</Action>}
    >
      <PagedTable<Entry>
        label="Inbox"
        from={at}
        limit={10}
        everyMs={EVERY_MS}
        keyOf={({ message }) => message}
        columns={[
          {
            title: 'Message',
            fills: true,
            cell: (entry) => (
              <div class={`entry ${entry.readAt ? '' : 'unread'}`}>
                <button type="button" class="link" onClick={() => setOpen(entry)}>
                  {entry.subject}
                </button>
                {!entry.readAt && <span class="unseen">Unread.</span>}
                <small class="one-line muted">{entry.text.slice(0, 200)}</small>
              </div>
            ),
          },
          { title: 'When', cell: ({ at }) => <Time at={at} ago /> },
        ]}
        empty={
          <Empty title="The inbox is empty">A message shows here when Inbox is among its channels.</Empty>
        }
      />
      {open && (
        <Dialog title={open.subject} onClose={close} wide>
          <p class="muted">
            <Time at={open.at} />
          </p>
          <Letter text={open.text} html={open.html} />
          {/* Not on opening it: the one who looks is a manager, and the recipient may not have seen it. */}
          {mayChange && !open.readAt && (
            <div class="row buttons">
              <Action run={() => markRead([open.message]).then(close)}>Mark as read</Action>
            </div>
          )}
        </Dialog>
      )}
    </Card>
  );
}
