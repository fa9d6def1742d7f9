import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ResetPlan } from '../../../../sdk/admin/reports.ts';
import { api, Dialog, Field, Form, useAddress, useSession } from '../kit/index.ts';
import { PlanPreview } from './plan.tsx';
import { type Group, groupRoute, groupView } from './reports.tsx';

const MODES = {
  ago: 'Some minutes ago',
  time: 'A time',
  earliest: 'The earliest record',
  latest: 'The end, passing over all that waits',
  shift: 'A number of records back or forward',
  offset: 'An offset',
};

interface Choice {
  mode: keyof typeof MODES;
  target?: { at?: string; by?: number; offset?: number };
  minutes?: number;
  topic?: string;
  partitions?: string[];
}

function requestOf({ mode, target, minutes, topic, partitions }: Choice): object {
  const at = mode === 'ago' ? Date.now() - minutes! * 60_000 : target?.at;
  return {
    target: at === undefined ? { to: mode, ...target } : { to: 'time', at: new Date(at) },
    topics: topic && [{ topic, partitions: partitions?.map(Number) }],
  };
}

function ResetDialog({ group: { name, topics }, onClose }: { group: Group; onClose: () => void }): VNode {
  const { zone } = useSession();
  const { go } = useAddress();
  const [choice, setChoice] = useState<Choice>({ mode: 'ago' });
  const { mode, topic } = choice;
  const [preview, setPreview] = useState<{ choice: Choice; request: object; plan: ResetPlan }>();

  async function look(chosen: Choice): Promise<void> {
    const request = requestOf(chosen);
    setChoice(chosen);
    setPreview({
      choice: chosen,
      request,
      plan: await api.post<ResetPlan>(groupRoute(name, '/reset'), request),
    });
  }

  async function execute(_values: object, idempotencyKey: string): Promise<string> {
    await api.post(groupRoute(name, '/reset'), { ...preview!.request, execute: true }, { idempotencyKey });
    onClose();
    go(groupView(name, '/resets'));
    return 'The offsets were moved.';
  }

  // Only the preview of what the form now says can be confirmed.
  const shown = preview?.choice === choice ? preview : undefined;
  return (
    <Dialog title={`Reset ${name}`} onClose={onClose}>
      <Form<Choice> submit="Preview" kind={shown && 'quiet'} onSubmit={look} onChange={setChoice}>
        <Field label="Move to" name="mode" options={MODES} />
        {mode === 'ago' && (
          <Field label="Minutes" name="minutes" type="number" min={1} max={5_000_000} initial={60} required />
        )}
        {mode === 'time' && (
          <Field label={`Time (${zone})`} name="target.at" type="datetime-local" step={1} required />
        )}
        {mode === 'shift' && (
          <Field
            label="Records in each partition"
            name="target.by"
            type="number"
            hint="Below zero is back."
            required
          />
        )}
        {mode === 'offset' && <Field label="Offset" name="target.offset" type="number" min={0} required />}
        <Field
          label="Topic"
          name="topic"
          options={{ '': 'All that it reads', ...Object.fromEntries(topics.map((each) => [each, each])) }}
        />
        {topic && (
          <Field
            label="Partitions"
            name="partitions"
            list
            pattern="[0-9, ]*"
            hint="Such as 0, 3. Leave it empty for all."
          />
        )}
      </Form>
      {shown && (
        <Form submit="Move the offsets" kind="danger" onSubmit={execute} onCancel={onClose}>
          <PlanPreview plan={shown.plan} />
          <p class="muted">Its members leave for a moment. The reset is recorded, and can be undone.</p>
        </Form>
      )}
    </Dialog>
  );
}

export function ResetButton({ group }: { group: Group }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="primary" onClick={() => setOpen(true)}>
        Reset offsets
      </button>
      {open && <ResetDialog group={group} onClose={() => setOpen(false)} />}
    </>
  );
}
