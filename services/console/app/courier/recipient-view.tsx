import type { VNode } from 'preact';
import {
  api,
  Badge,
  Card,
  Checkbox,
  Erase,
  Facts,
  FormDialog,
  href,
  Loaded,
  Page,
  path,
  useGet,
  useSession,
} from '../kit/index.ts';
import { Devices } from './devices.tsx';
import { Inbox } from './inbox.tsx';
import { CHANNELS } from './message.ts';
import { type Recipient, RecipientFields, saveRecipient } from './recipient-form.tsx';

const CHOICES = Object.entries({ ...CHANNELS, broadcasts: 'Broadcast email' }) as [
  keyof Recipient['channels'],
  string,
][];
const CLEARED = { name: null, email: null, phone: null, tags: null, timezone: null };

function Details(recipient: Recipient): VNode {
  const { id, email, phone, tags, timezone, fields } = recipient;
  const editing = (
    <FormDialog
      label="Edit"
      title="Edit the recipient"
      submit="Save"
      onSubmit={(values) => saveRecipient({ id, ...CLEARED, ...values })}
    >
      <RecipientFields {...recipient} />
    </FormDialog>
  );
  return (
    <Card title="Details" actions={useSession().mayChange && editing}>
      <Facts
        of={{
          Id: <code>{id}</code>,
          'Email address': email,
          Phone: phone,
          'Time zone': timezone,
          Tags:
            tags.length === 0 ? null : (
              <div class="row">
                {tags.map((tag) => (
                  <a key={tag} href={href('/recipients', { tag })}>
                    {tag}
                  </a>
                ))}
              </div>
            ),
          ...Object.fromEntries(Object.entries(fields).map(([name, value]) => [`fields.${name}`, value])),
        }}
      />
    </Card>
  );
}

function Preferences({ id, channels }: Recipient): VNode {
  // Only what was changed is sent, or an unsubscription since the page was loaded would be undone.
  function save(values: Record<string, boolean>): Promise<string> {
    const changed = CHOICES.filter(([name]) => values[name] !== channels[name]).map(([name]) => [
      name,
      values[name],
    ]);
    return api.patch(path`/v1/recipients/${id}/channels`, Object.fromEntries(changed)).then(() => 'Saved.');
  }
  const changing = (
    <FormDialog label="Change" title="What this person wants" submit="Save" onSubmit={save}>
      <p>Turn one on again only when this person asks for it.</p>
      {CHOICES.map(([name, label]) => (
        <Checkbox key={name} name={name} label={label} initial={channels[name]} />
      ))}
    </FormDialog>
  );
  return (
    <Card title="Preferences" actions={useSession().mayChange && changing}>
      <div class="row">
        {CHOICES.map(([name, label]) => (
          <Badge key={name} tone={channels[name] ? 'good' : 'warn'}>
            {label} {channels[name] ? 'on' : 'off'}
          </Badge>
        ))}
      </div>
    </Card>
  );
}

export function RecipientView({ id }: { id: string }): VNode {
  const { mayChange } = useSession();
  const load = useGet<Recipient>(path`/v1/recipients/${id}`);
  return (
    <Page
      title={load.data?.name ?? id}
      parent={['Recipients', '/recipients']}
      actions={
        mayChange &&
        load.data && (
          <>
            <a class="button" href={href('/messages/new', { id })}>
              Write a message
            </a>
            <Erase kind="recipient" who={[id]} back="/recipients">
              The addresses, devices, inbox and opt-outs go, so take this person out of the lists that you
              import.
            </Erase>
          </>
        )
      }
    >
      <Loaded from={load}>
        {(recipient) => (
          <div class="columns">
            <Inbox recipient={id} />
            <div class="stack">
              <Devices {...recipient} />
              <Details {...recipient} />
              <Preferences {...recipient} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
