import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Code, ResultDialog, Field } from '../kit/index.ts';

/** A dialog for a signing secret that the server made, and the function that opens it. */
export function useNewSecret(): [dialog: VNode | null, show: (answer: { secret?: string }) => void] {
  const [secret, setSecret] = useState<string>();
  const close = (): void => setSecret(undefined);
  const dialog = secret ? (
    <ResultDialog title="Copy the secret now" onClose={close}>
      <p>Both sides need it for the signature. It cannot be shown again.</p>
      <Code>{secret}</Code>
    </ResultDialog>
  ) : null;
  return [dialog, (answer) => setSecret(answer.secret)];
}

export const Overlap = (): VNode => (
  <Field
    label="The old secret counts"
    name="overlapSeconds"
    initial="86400"
    options={{
      0: 'No longer',
      3600: 'For another hour',
      86400: 'For another day',
      604800: 'For another week',
    }}
  />
);
