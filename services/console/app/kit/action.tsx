import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { refresh } from './load.ts';

export type ButtonKind = 'primary' | 'danger' | 'quiet';

interface Toast {
  text: string;
  failed?: boolean;
}

const TOAST = 'milepost:toast';
const TOAST_MS = 6000;

export const toast = (text: string, failed?: boolean): void =>
  void dispatchEvent(new CustomEvent<Toast>(TOAST, { detail: { text, failed } }));

export function Toasts(): VNode {
  const [shown, show] = useState<Toast>();
  useEffect(() => {
    const listen = (event: Event): void => show((event as CustomEvent<Toast>).detail);
    addEventListener(TOAST, listen);
    return () => removeEventListener(TOAST, listen);
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => show(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return <div role="status">{shown && <p class={`toast ${shown.failed ? 'bad' : ''}`}>{shown.text}</p>}</div>;
}

/** Runs one piece of work at a time, then refreshes the view. A text that the work gives becomes a toast. */
export function useAction(
  onError: (error: Error) => void,
): [busy: boolean, run: (work: () => unknown) => void] {
  const [busy, setBusy] = useState(false);
  async function run(work: () => unknown): Promise<void> {
    setBusy(true);
    try {
      const said = await work();
      if (typeof said === 'string') toast(said);
      // After the next render, so that a view which the work has left does not load again.
      setTimeout(refresh);
    } catch (error) {
      onError(error as Error);
    }
    setBusy(false);
  }
  return [busy, (work) => void (busy || run(work))];
}

interface ActionProps {
  run: () => unknown;
  kind?: ButtonKind;
  children: ComponentChildren;
}

/** A button for work that needs no confirmation. */
export function Action({ run: work, kind, children }: ActionProps): VNode {
  const [busy, run] = useAction((error) => toast(error.message, true));
  return (
    <button type="button" class={kind} aria-disabled={busy} onClick={() => run(work)}>
      {children}
    </button>
  );
}
