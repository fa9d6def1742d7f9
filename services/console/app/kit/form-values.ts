import { itemsOf } from './typed-text.ts';

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type Values = Record<string, unknown>;

function valueOf(control: Control, earlier: unknown): unknown {
  const { type, value, checked, files } = control as HTMLInputElement;
  if (type === 'checkbox' && !control.dataset.many) return checked;
  if (type === 'checkbox') return [...((earlier as string[] | undefined) ?? []), ...(checked ? [value] : [])];
  if (type === 'radio') return checked ? value : earlier;
  if (type === 'file') return files?.[0];
  if (value === '') return undefined;
  if (control.dataset.list) return itemsOf(value);
  return type === 'number' ? Number(value) : value;
}

/** A form as a request's body: `a.b` nests, numbers are numbers, and an empty field is left out. */
export function valuesOf(form: HTMLFormElement): Values {
  const values: Values = {};
  for (const control of form.querySelectorAll<Control>(':is(input, select, textarea)[name]:enabled')) {
    // A dialog that opens from a form has a form of its own.
    if (control.form !== form) continue;
    const names = control.name.split('.');
    const last = names.pop()!;
    const earlier = names.reduce<Values | undefined>((at, name) => at?.[name] as Values, values)?.[last];
    const value = valueOf(control, earlier);
    if (value !== undefined) names.reduce((at, name) => (at[name] ??= {}) as Values, values)[last] = value;
  }
  return values;
}
