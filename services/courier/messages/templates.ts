import { Liquid, type Template } from 'liquidjs';
import { describeError, InvalidEventError, type Message } from '../../../sdk/index.ts';
import { type Recipient, recipientId } from '../recipients/recipient.ts';

export interface Content {
  subject: string;
  text: string;
  html?: string;
}

export type Render = (recipient: Recipient) => Content;

const FIELDS = ['id', 'name', 'email', 'phone', 'tags', 'timezone', 'fields'];
const MAX_RENDERED_LENGTH = 1_000_000;

function engine(outputEscape?: 'escape'): Liquid {
  const limits = { renderLimit: 500, memoryLimit: MAX_RENDERED_LENGTH };
  const liquid = new Liquid({
    ...limits,
    outputEscape,
    templates: {},
    strictFilters: true,
    ownPropertyOnly: true,
  });
  // The first three read other templates, and the rest write a value without escaping it.
  for (const tag of ['include', 'render', 'layout', 'echo', 'cycle']) delete liquid.tags[tag];
  delete liquid.filters.raw;
  return liquid;
}

const engines = { subject: engine(), text: engine(), html: engine('escape') };

function compilePart(part: keyof Content, source: string, literal: boolean): (scope: () => object) => string {
  if (literal || !/\{[{%]/.test(source)) return () => source;
  const liquid = engines[part];
  const failing = (error: unknown): Error => new InvalidEventError(`${part}: ${describeError(error)}`);
  let template: Template[];
  try {
    template = liquid.parse(source);
  } catch (error) {
    throw failing(error);
  }
  const unknown = liquid.globalVariablesSync(template).find((name) => !FIELDS.includes(name));
  if (unknown)
    throw failing(`there is no field "${unknown}"; use ${FIELDS.slice(0, -1).join(', ')} or fields.NAME`);

  return (scope) => {
    try {
      const rendered = liquid.renderSync(template, scope()) as string;
      if (rendered.length > MAX_RENDERED_LENGTH) throw new Error('the result is too long');
      return rendered;
    } catch (error) {
      throw failing(error);
    }
  };
}

/** Compiles a message's Liquid templates once for all its recipients. Values are escaped in HTML, and a subject is one line. */
export function compile({
  subject,
  text,
  html,
  literal,
}: Pick<Message, 'subject' | 'text' | 'html' | 'literal'>): Render {
  const parts = {
    subject: compilePart('subject', subject, literal),
    text: compilePart('text', text, literal),
    html: html === null ? undefined : compilePart('html', html, literal),
  };
  return (recipient) => {
    const { name, email, phone, tags = [], timezone, fields = {} } = recipient;
    const scope = (): object => ({ id: recipientId(recipient), name, email, phone, tags, timezone, fields });
    return {
      subject: parts.subject(scope).replace(/[\p{Cc}\u2028\u2029]+/gu, ' '),
      text: parts.text(scope),
      html: parts.html?.(scope),
    };
  };
}
