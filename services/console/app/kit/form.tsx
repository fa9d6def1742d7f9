import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { type ButtonKind, useAction } from './action.tsx';
import { ApiError, type FieldError } from './api.ts';
import { valuesOf } from './form-values.ts';
import { Notice } from './states.tsx';

export const Refusals = createContext<FieldError[]>([]);

export const concerns = (name: string, { field }: FieldError): boolean => `${field}.`.startsWith(`${name}.`);

export interface FormProps<Values> {
  /** The button's label. */
  submit: string;
  kind?: ButtonKind;
  /** The key stays the same while the same values are sent again after a failure. A text that it gives becomes a toast. */
  onSubmit: (values: Values, idempotencyKey: string) => unknown;
  onChange?: (values: Values) => void;
  onCancel?: () => void;
  children?: ComponentChildren;
}

const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

function reveal(field?: HTMLElement | null): void {
  field?.closest('details')?.setAttribute('open', '');
  field?.focus();
}

/** Keeps what was typed when the server refuses it, and marks the fields that the problem names. */
export function Form<Values = Record<string, unknown>>(props: FormProps<Values>): VNode {
  const { submit, kind = 'primary', onSubmit, onChange, onCancel, children } = props;
  const form = useRef<HTMLFormElement>(null);
  const key = useRef(newKey());
  const [error, setError] = useState<Error>();
  const [busy, run] = useAction(setError);
  useEffect(() => reveal(form.current?.querySelector<HTMLElement>('[aria-invalid=true]')), [error]);

  const refusals = error instanceof ApiError ? error.errors : [];
  const names = [...(form.current?.querySelectorAll('[name]') ?? [])].map((each) =>
    each.getAttribute('name'),
  );
  const allMarked =
    refusals.length > 0 && refusals.every((one) => names.some((name) => concerns(name!, one)));

  function send(event: Event): void {
    event.preventDefault();
    event.stopPropagation();
    run(async () => {
      setError(undefined);
      const said: unknown = await onSubmit(valuesOf(form.current!) as Values, key.current);
      key.current = newKey();
      return said;
    });
  }

  function change(): void {
    key.current = newKey();
    onChange?.(valuesOf(form.current!) as Values);
  }

  return (
    <form
      ref={form}
      class="stack"
      onSubmit={send}
      onInput={change}
      onInvalidCapture={({ target }) => (target as HTMLElement).closest('details')?.setAttribute('open', '')}
    >
      <Refusals.Provider value={refusals}>{children}</Refusals.Provider>
      {error && !allMarked && <Notice tone="bad">{error.message}</Notice>}
      <div class="row buttons">
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <button class={kind} aria-disabled={busy}>
          {submit}
        </button>
      </div>
    </form>
  );
}
