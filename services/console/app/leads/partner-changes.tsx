import type { VNode } from 'preact';
import {
  Action,
  api,
  Confirm,
  Field,
  FormDialog,
  instantOf,
  path,
  useAddress,
  useSession,
} from '../kit/index.ts';
import { type Attempt, resend } from './attempt.tsx';
import { bodyOf, type Partner, PartnerFields, type PartnerValues } from './partner-form.tsx';
import { Overlap, useNewSecret } from './secrets.tsx';

async function sendTest(at: string): Promise<string> {
  const { outcome, status, answer, ms } = await api.post<Attempt>(`${at}/test`);
  if (outcome === 'sent') return `The test was answered with ${status} in ${ms} ms.`;
  throw new Error(
    `The test ${outcome === 'refused' ? 'was refused' : 'failed'}: ${[status, answer].join(' ').trim()}`,
  );
}

export function Controls({ id, state }: Partner): VNode {
  const at = path`/v1/partners/${id}`;
  return (
    <>
      <Action run={() => sendTest(at)}>Send a test</Action>
      {state !== 'paused' && <Action run={() => api.post(`${at}/pause`)}>Pause</Action>}
      {state !== 'active' && (
        <Action kind="primary" run={() => api.post(`${at}/resume`)}>
          {state === 'paused' ? 'Resume' : 'Try now'}
        </Action>
      )}
    </>
  );
}

export function Changes(partner: Partner): VNode {
  const { go } = useAddress();
  const [secret, showSecret] = useNewSecret();
  const at = path`/v1/partners/${partner.id}`;
  const rotate = (query: { overlapSeconds: string }, idempotencyKey: string): Promise<void> =>
    api
      .post<{ secret: string }>(`${at}/rotate-secret`, undefined, { query, idempotencyKey })
      .then(showSecret);
  return (
    <>
      <FormDialog<PartnerValues>
        label="Edit"
        title="Edit the partner"
        submit="Save"
        onSubmit={(values) => api.patch(at, bodyOf(values)).then(() => 'Saved.')}
      >
        <PartnerFields {...partner} />
      </FormDialog>
      <FormDialog label="Change the secret" onSubmit={rotate}>
        <Overlap />
      </FormDialog>
      <Confirm
        label="Delete"
        title={`Delete ${partner.name}?`}
        run={() => api.delete(at).then(() => go('/partners'))}
      >
        It gets nothing more, and the deliveries that wait for it are dropped.
      </Confirm>
      {secret}
    </>
  );
}

export function ResendPeriod({ id }: Partner): VNode {
  const { zone } = useSession();
  const send = ({ from, to }: { from: string; to: string }, idempotencyKey: string): Promise<string> =>
    resend(id, { from: instantOf(from, zone), to: instantOf(to, zone) }, idempotencyKey);
  return (
    <FormDialog label="Send a period again" submit="Send again" onSubmit={send}>
      <p>All that the partner was meant to get in this time is sent again, also what it has taken.</p>
      <Field label={`From (${zone})`} name="from" type="datetime-local" required />
      <Field label={`Until (${zone})`} name="to" type="datetime-local" required />
    </FormDialog>
  );
}
