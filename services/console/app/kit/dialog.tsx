import { X } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ButtonKind } from './action.tsx';
import { Form, type FormProps } from './form.tsx';
import { Icon } from './marks.tsx';

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, wide, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current!.showModal();
    dialog.current!.querySelector<HTMLElement>('input, select, textarea')?.focus();
    // Only once the dialog has gone can what lies behind it take the focus.
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} class={wide ? 'wide' : undefined} aria-labelledby={id} onClose={onClose}>
      <header>
        <h2 id={id}>{title}</h2>
        <button type="button" class="quiet" aria-label="Close" onClick={onClose}>
          <Icon of={X} />
        </button>
      </header>
      <div class="stack">{children}</div>
    </dialog>
  );
}

/** Shows what some work gave, until Done is pressed. */
export const ResultDialog = ({ children, ...dialog }: DialogProps): VNode => (
  <Dialog {...dialog}>
    {children}
    <div class="row buttons">
      <button type="button" class="primary" onClick={dialog.onClose}>
        Done
      </button>
    </div>
  </Dialog>
);

interface FormDialogProps<Values> extends Omit<FormProps<Values>, 'submit' | 'onCancel'> {
  /** The label of the button that opens it, and by default of the one that submits. */
  label: string;
  title?: string;
  submit?: string;
  opener?: ButtonKind;
}

/** A button that opens a form, which closes when its work is done. */
export function FormDialog<Values = Record<string, unknown>>(props: FormDialogProps<Values>): VNode {
  const { label, title = label, submit = label, opener, onSubmit, ...form } = props;
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  async function send(values: Values, idempotencyKey: string): Promise<unknown> {
    const said: unknown = await onSubmit(values, idempotencyKey);
    close();
    return said;
  }
  return (
    <>
      <button type="button" class={opener} onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && (
        <Dialog title={title} onClose={close}>
          <Form {...form} submit={submit} onSubmit={send} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}

interface ConfirmProps {
  label: string;
  /** The question. */
  title: string;
  run: () => unknown;
  kind?: ButtonKind;
  opener?: ButtonKind;
  /** What will happen. */
  children: ComponentChildren;
}

export const Confirm = ({ run, kind = 'danger', children, ...rest }: ConfirmProps): VNode => (
  <FormDialog {...rest} kind={kind} onSubmit={run}>
    <div>{children}</div>
  </FormDialog>
);
