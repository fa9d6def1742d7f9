import type { ComponentChildren, VNode } from 'preact';
import { useAddress } from './address.ts';
import { api } from './api.ts';
import { FormDialog } from './dialog.tsx';
import { useSession } from './session.ts';

interface EraseProps {
  kind: 'truck' | 'recipient' | 'buyer';
  /** Its id or, for a buyer, each address that is known. */
  who: string[];
  /** The list to go back to. */
  back: string;
  /** What goes with it. */
  children: ComponentChildren;
}

export function Erase({ kind, who, back, children }: EraseProps): VNode | null {
  const { go } = useAddress();
  if (!useSession().mayChange || who.length === 0) return null;

  async function erase(_values: unknown, idempotencyKey: string): Promise<string> {
    for (const each of who) await api.post('/v1/erasures', { [kind]: each }, { idempotencyKey });
    go(back);
    return `The ${kind} is being erased.`;
  }

  return (
    <FormDialog
      label={`Erase the ${kind}`}
      title={`Erase ${who.join(' and ')}?`}
      submit="Erase for good"
      kind="danger"
      onSubmit={erase}
    >
      <p>{children} This cannot be undone.</p>
    </FormDialog>
  );
}
