import { IANAZone } from 'luxon';
import { z } from 'zod';
import { HttpError } from './problem.ts';

/** Text that survives UTF-8 unchanged. */
export const text = (max: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(max)
    .refine((value) => value.isWellFormed(), 'is not valid Unicode');

/** An id that a tenant chose. */
export const givenId = (max: number): z.ZodType<string> =>
  z
    .union([z.string(), z.int().transform(String)], 'must be text or a whole number')
    .pipe(text(max).regex(/^(?!\.\.?$)\P{Cc}*$/u, 'must not hold control characters, or be "." or ".."'));

/** Other systems write an empty string for a value that they lack. */
export const clearable = (shape: z.ZodType<string>): z.ZodType<string | null | undefined> =>
  z
    .preprocess((value) => (typeof value === 'string' ? value.trim() || null : value), shape.nullable())
    .optional();

export const idParams = z.object({ id: text(400) });

export const isoTime = z.iso.datetime({
  offset: true,
  error: 'must be an ISO 8601 time with its zone, such as 2027-01-31T12:00:00Z',
});

/** A time as milliseconds. In a query, a `+` that was not escaped arrives as a space. */
export const instant = z
  .preprocess((value) => (typeof value === 'string' ? value.replace(/ (?=\d\d:\d\d$)/, '+') : value), isoTime)
  .transform(Date.parse);

export const timezone = z
  .string()
  .refine((name) => IANAZone.isValidZone(name), 'must be a zone such as Europe/Amsterdam');

export const email = z.email({ pattern: z.regexes.html5Email, error: 'must be an email address' }).max(254);

export const paging = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().max(2000).optional(),
};

export interface Paging {
  limit: number;
  cursor?: string;
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export const pageOf = (item: z.ZodType): z.ZodType =>
  z.object({ items: z.array(item), next: z.string().nullable() });

/** `rows` is asked for with `limit + 1`; the extra one only shows that there is more. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  keyOf: (row: Row) => string,
  show: (row: Row) => Item,
): Page<Item> {
  const next = rows.length > limit ? Buffer.from(keyOf(rows[limit - 1]!)).toString('base64url') : null;
  return { items: rows.slice(0, limit).map(show), next };
}

/** The key after which a page starts. It must have the `form`, where the list's keys have one. */
export function after({ cursor }: Paging, form?: RegExp): string | undefined {
  if (!cursor) return undefined;
  const key = Buffer.from(cursor, 'base64url').toString();
  if (Buffer.from(key).toString('base64url') !== cursor || form?.test(key) === false)
    throw new HttpError(400, 'cursor: pass the "next" of the page before.');
  return key;
}

export const rejections = z.array(z.object({ index: z.int(), reason: z.string() }));

/** Every fault, for a form to mark; the first few make the message. */
export function invalid(status: number, { issues }: z.ZodError): HttpError {
  const errors = issues.slice(0, 50).map(({ path, message }) => ({ field: path.join('.'), message }));
  return new HttpError(status, describeIssues(errors), { errors });
}

function describeIssues(errors: { field: string; message: string }[]): string {
  return errors
    .slice(0, 3)
    .map(({ field, message }) => (field ? `${field}: ${message}` : message))
    .join('; ');
}
