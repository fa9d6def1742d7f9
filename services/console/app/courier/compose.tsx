import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  api,
  Card,
  Checkbox,
  Choices,
  Dialog,
  Field,
  fieldError,
  Form,
  instantOf,
  Page,
  path,
  plural,
  Time,
  useAddress,
  useSession,
} from '../kit/index.ts';
import { type Draft, type Preview, previewOf, requestOf } from './draft.ts';
import { CHANNELS } from './message.ts';
import { LivePreview, Reach } from './preview.tsx';

interface Question {
  preview: Preview;
  sendAt?: string;
  answer: (yes: boolean) => void;
}

const LastLook = ({ preview, sendAt, answer }: Question): VNode => (
  <Dialog title={`Send to ${plural(preview.size, 'recipient')}?`} onClose={() => answer(false)}>
    <strong>{preview.sample.subject}</strong>
    <Reach {...preview} />
    <p>
      {sendAt ? (
        <>
          It goes on <Time at={sendAt} />, to those who are in the audience then.
        </>
      ) : (
        'It goes now. What has been sent cannot be called back.'
      )}
    </p>
    <div class="row buttons">
      <button type="button" onClick={() => answer(false)}>
        Cancel
      </button>
      <button type="button" class="primary" onClick={() => answer(true)}>
        {sendAt ? 'Schedule' : 'Send'}
      </button>
    </div>
  </Dialog>
);

function DraftFields({ first, now }: { first: Draft; now: Draft }): VNode {
  const { zone } = useSession();
  return (
    <>
      <Choices
        label="To"
        name="to"
        initial={first.to}
        options={{ all: 'Everyone', tag: 'Those with a tag', ids: 'Chosen recipients' }}
      />
      {now.to === 'tag' && <Field label="Tag" name="tag" initial={now.tag} required />}
      {now.to === 'ids' && (
        <Field
          label="Recipients’ ids"
          name="ids"
          initial={first.ids}
          list
          rows={2}
          required
          hint="With commas, or on lines."
        />
      )}
      <Choices label="Channels" name="channels" initial={first.channels} options={CHANNELS} />
      <Field label="Subject" name="subject" required />
      <Field
        label="Text"
        name="text"
        rows={7}
        required
        hint="{{ name }} and {{ fields.NAME }} are filled in for each recipient."
      />
      <Field
        label={`Send at (${zone})`}
        name="sendAt"
        type="datetime-local"
        hint="Leave it empty to send now."
      />
      <details>
        <summary>HTML version</summary>
        <div class="stack">
          <Field label="HTML" name="html" rows={7} spellcheck={false} hint="For email and the inbox." />
        </div>
      </details>
      <details>
        <summary>More options</summary>
        <div class="stack">
          {now.channels.map((channel) => (
            <Field key={channel} label={`${CHANNELS[channel]} only for the tag`} name={`only.${channel}`} />
          ))}
          <Field
            label={`Expires at (${zone})`}
            name="expiresAt"
            type="datetime-local"
            hint="What has not gone by then is skipped."
          />
          <Field label="Reply to" name="replyTo" type="email" />
          <Checkbox label="Urgent: do not wait for quiet hours to end" name="urgent" />
          <Checkbox label="Leave {{ braces }} as they are" name="literal" />
        </div>
      </details>
    </>
  );
}

export function Compose(): VNode {
  const { zone } = useSession();
  const { query, go } = useAddress();
  const { tag, id } = query;
  const first: Draft = {
    to: id ? 'ids' : tag ? 'tag' : 'all',
    tag,
    ids: id ? [id] : undefined,
    channels: ['inbox', 'email', 'push'],
  };
  const [draft, setDraft] = useState(first);
  const [question, ask] = useState<Question>();

  async function send(values: Draft, idempotencyKey: string): Promise<void> {
    const sendAt = values.sendAt && instantOf(values.sendAt, zone);
    if (sendAt && Date.parse(sendAt) < Date.now())
      throw fieldError('sendAt', 'This time has passed. Pick a later one, or clear it to send now.');
    if (values.channels.length === 0) throw fieldError('channels', 'Pick at least one.');
    const request = requestOf(values, zone);
    const preview = await previewOf(request);
    if (preview.size === 0 && !sendAt)
      throw fieldError('to', 'No recipient matches, so it would reach nobody.');
    const confirmed = await new Promise<boolean>((answer) => ask({ preview, sendAt, answer }));
    ask(undefined);
    if (!confirmed) return;
    const sent = await api.post<{ id: string }>('/v1/messages', request, { idempotencyKey });
    go(path`/messages/${sent.id}`);
  }

  return (
    <Page title="New message" parent={['Messages', '/messages']}>
      <div class="columns compose">
        <Card>
          <Form<Draft> submit="Review and send" onSubmit={send} onChange={setDraft}>
            <DraftFields first={first} now={draft} />
          </Form>
        </Card>
        <LivePreview draft={draft} />
      </div>
      {question && <LastLook {...question} />}
    </Page>
  );
}
