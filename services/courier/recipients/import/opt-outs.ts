import { whole } from '../../../base/files/column-words.ts';
import { shown } from '../../../base/files/file-error.ts';
import type { Choices } from '../shapes.ts';

/** Whether a cell opts out; undefined if it cannot be told. */
type Reading = (cell: string) => boolean | undefined;

const YES = /^(?:y|yes|true|1|x|ja|oui|sí|waar|wahr|subscribed|opted.in)$/i;
const NO = /^(?:n|no|false|0|nee|nein|non|onwaar|falsch)$/i;
const LEFT = /^(?:unsubscribed|opted.out|(?:not|never|non).subscribed)$/i;

const refuses: Reading = (cell) =>
  LEFT.test(cell)
    ? true
    : NO.test(cell) || /subscribed|opted/i.test(cell)
      ? false
      : YES.test(cell) || undefined;
const consents: Reading = (cell) =>
  NO.test(cell) || LEFT.test(cell) ? true : YES.test(cell) ? false : undefined;

const OUT = '(opt(ed)? out|unsubscribed?)';
const IN = '(opt(ed)? in|subscribed|consent)';

const KINDS: [name: RegExp, what: keyof Choices, read: Reading][] = [
  [whole(`(has )?(e mail )?${OUT}( (of|from)( all)? e mails?)?`), 'broadcasts', refuses],
  [whole(`accepts( e mail)? marketing|(e mail )?(marketing )?${IN}|newsletter`), 'broadcasts', consents],
  [whole('(unsub|unsubscribed?) (time|date|at)'), 'broadcasts', (cell) => /[1-9]/.test(cell)],
  [whole('((e mail|subscription|subscriber|marketing) )*status'), 'broadcasts', (cell) => LEFT.test(cell)],
  [whole('do not e mail'), 'email', refuses],
  [whole(`sms ${OUT}|do not (sms|text)`), 'sms', refuses],
  [whole(`accepts sms( marketing)?|sms (marketing )?${IN}`), 'sms', consents],
];

/** Reads the columns in which other systems export who opted out. A row gives its choices, or its fault. */
export function optOutReader(columns: { name: string; index: number }[]): {
  names: string[];
  read: (cells: string[]) => Choices | string | undefined;
} {
  const known = columns.flatMap((column) => {
    const kind = KINDS.find(([name]) => name.test(column.name.replaceAll('_', ' ')));
    return kind ? { ...column, what: kind[1], read: kind[2] } : [];
  });
  return {
    names: known.map(({ name }) => name),
    read(cells) {
      let choices: Choices | undefined;
      for (const { name, index, what, read } of known) {
        const optsOut = cells[index] ? read(cells[index]) : false;
        if (optsOut === undefined) return `${name}: ${shown(cells[index])} is neither yes nor no`;
        if (optsOut) (choices ??= {})[what] = false;
      }
      return choices;
    },
  };
}
