import { type ComponentChildren, h, type VNode } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { concerns, Refusals } from './form.tsx';
import { textOfItems } from './typed-text.ts';

interface Labelled {
  label: string;
  /** The path of its value in the request's body, such as `to.tag`. */
  name: string;
  hint?: ComponentChildren;
}

/** Values, or values with their labels. */
export type Options = readonly string[] | Record<string, string>;

const entriesOf = (options: Options): [string, string][] =>
  Array.isArray(options) ? options.map((each: string) => [each, each]) : Object.entries(options);

/** The attributes that tie a control to its hint or refusal, and that text itself. */
function useNote({ name, hint }: Labelled): [attributes: object, note: ComponentChildren] {
  const id = useId();
  const refusal = useContext(Refusals).find((each) => concerns(name, each))?.message;
  const text = refusal ?? hint;
  return [
    { name, 'aria-invalid': refusal ? true : undefined, 'aria-describedby': text ? id : undefined },
    text && (
      <small id={id} class={refusal ? 'refusal' : 'muted'}>
        {text}
      </small>
    ),
  ];
}

interface FieldProps extends Labelled {
  initial?: string | number | string[] | null;
  /** Makes it a menu. */
  options?: Options;
  /** Makes it a text area. */
  rows?: number;
  /** Its value is a list, typed with commas or on lines. */
  list?: boolean;
  /** Any other attribute of the control: type, required, placeholder, min, accept… */
  [attribute: string]: unknown;
}

export function Field({ label, name, hint, initial, options, list, ...rest }: FieldProps): VNode {
  const id = useId();
  const [marks, note] = useNote({ label, name, hint });
  const defaultValue = Array.isArray(initial)
    ? textOfItems(initial, rest.rows ? '\n' : ', ')
    : (initial ?? undefined);
  const attributes = { id, 'data-list': list ? 'yes' : undefined, ...marks, ...rest };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {options ? (
        <select {...attributes}>
          {entriesOf(options).map(([value, text]) => (
            <option key={value} value={value} selected={value === initial}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        h(rest.rows ? 'textarea' : 'input', { ...attributes, defaultValue })
      )}
      {note}
    </div>
  );
}

/** Its value is true or false. */
export function Checkbox({ initial, ...labelled }: Labelled & { initial?: boolean }): VNode {
  const [marks, note] = useNote(labelled);
  return (
    <div class="field">
      <label class="choice">
        <input type="checkbox" defaultChecked={initial} {...marks} /> {labelled.label}
      </label>
      {note}
    </div>
  );
}

/** Checkboxes whose value is a list if `initial` is one, and otherwise radio buttons. */
export function Choices(props: Labelled & { options: Options; initial: string | string[] }): VNode {
  const { label, options, initial } = props;
  const [marks, note] = useNote(props);
  const kind = Array.isArray(initial) ? { type: 'checkbox', 'data-many': 'yes' } : { type: 'radio' };
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div class="row">
        {entriesOf(options).map(([value, text]) => (
          <label key={value} class="choice">
            {h('input', { ...kind, ...marks, value, defaultChecked: [initial].flat().includes(value) })}{' '}
            {text}
          </label>
        ))}
      </div>
      {note}
    </fieldset>
  );
}
