import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import {
  api,
  Card,
  count,
  Facts,
  Field,
  FormDialog,
  Loaded,
  Notice,
  plural,
  useLoad,
  useSession,
} from '../kit/index.ts';
import { type Draft, type Preview, previewOf, requestOf } from './draft.ts';
import { Letter } from './letter.tsx';
import { byChannel, CHANNELS } from './message.ts';

const TYPING_PAUSE_MS = 400;
// The audience has a size before anything is written.
const BLANKS = { subject: 'No subject yet', text: 'No text yet' };

export const Reach = ({ channels }: Preview): VNode => (
  <Facts
    of={Object.fromEntries(
      byChannel(channels).map(([channel, size]) => [CHANNELS[channel], `up to ${count(size)}`]),
    )}
  />
);

function missingFrom({ to, tag, ids, channels }: Draft): string | undefined {
  if (to === 'tag' && !tag) return 'Name the tag.';
  if (to === 'ids' && !ids?.length) return 'Name the recipients.';
  return channels.length === 0 ? 'Pick a channel.' : undefined;
}

function TestSend({ draft }: { draft: Draft }): VNode {
  const { zone, name } = useSession();
  const [kind, setKind] = useState('email');
  async function send({ to }: { to: object }, idempotencyKey: string): Promise<string> {
    const message = requestOf({ ...draft, to: 'all' }, zone);
    await api.post('/v1/messages/test', { message: { ...BLANKS, ...message }, to }, { idempotencyKey });
    return 'The test is on its way. Its outcome is under Messages.';
  }
  return (
    <FormDialog label="Send a test" submit="Send the test" onSubmit={send}>
      <select aria-label="Send it to" value={kind} onChange={(event) => setKind(event.currentTarget.value)}>
        <option value="email">An email address, by email</option>
        <option value="id">One recipient, by the chosen channels</option>
      </select>
      {kind === 'email' ? (
        <Field
          key={kind}
          label="Email address"
          name="to.email"
          type="email"
          required
          initial={/^\S+@\S+$/.test(name) ? name : undefined}
        />
      ) : (
        <Field key={kind} label="Recipient’s id" name="to.id" required />
      )}
    </FormDialog>
  );
}

export function LivePreview({ draft: typed }: { draft: Draft }): VNode {
  const { zone } = useSession();
  const [draft, setDraft] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setDraft(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const missing = missingFrom(draft);
  const request = { ...BLANKS, ...requestOf(draft, zone) };
  const { data, error } = useLoad(async (signal) => (missing ? null : previewOf(request, signal)), [request]);
  // The last one stays while the next loads, so that typing does not make it blink.
  const shown = useRef<Preview | null>(undefined);
  if (data !== undefined || error) shown.current = data ?? null;
  const hindrance = missing ?? error?.message;
  const sampled = shown.current?.sample.recipient;

  return (
    <Card
      title="Preview"
      about={sampled && `As ${sampled} would get it.`}
      actions={<TestSend draft={typed} />}
    >
      {hindrance && <Notice tone={missing ? 'info' : 'warn'}>{hindrance}</Notice>}
      <Loaded from={{ data: shown.current }}>
        {(preview) =>
          preview && (
            <>
              <Letter {...preview.sample} />
              <h3 aria-live="polite">{plural(preview.size, 'recipient')}</h3>
              <Reach {...preview} />
              <small class="muted">
                Those who opted out of a channel, or have no address for it, are skipped.
              </small>
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
