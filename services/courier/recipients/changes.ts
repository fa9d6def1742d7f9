import { PermanentError } from '../../../sdk/index.ts';
import { searchTerms } from '../../base/prefix-search.ts';
import { patched } from '../../base/revise.ts';
import { type PushSubscription, type Recipient, recipientId } from './recipient.ts';
import { type Choices, MAX_FIELDS, MAX_SUBSCRIPTIONS, OPT_OUTS, type RecipientChange } from './shapes.ts';

export const addressOf = (subscription: PushSubscription): string =>
  'endpoint' in subscription ? subscription.endpoint : subscription.fcmToken;

const orNone = <Item>(items: Item[]): Item[] | null => (items.length > 0 ? items : null);

/** A device that stood there twice would get every notification twice. */
const distinct = (push: PushSubscription[]): PushSubscription[] => [
  ...new Map(push.map((each) => [addressOf(each), each])).values(),
];

/** The recipient after an upsert, which can add opt-outs and never takes one away. */
export function withChange(tenant: string, stored: Recipient, change: RecipientChange): Recipient {
  const { name, email, phone, timezone, tags, push, fields, channels } = change;
  const next = patched(stored, {
    name,
    email,
    phone,
    timezone,
    tags: tags && orNone([...new Set(tags)]),
    push: push && orNone(distinct(push)),
    fields: fields && mergeFields(stored.fields ?? {}, fields),
    optOuts: channels
      ? orNone(OPT_OUTS.filter((what) => channels[what] === false || stored.optOuts?.includes(what)))
      : undefined,
  });
  next.search = searchTerms(tenant, [recipientId(next), next.name, next.email]);
  return next;
}

function mergeFields(
  stored: Record<string, string>,
  given: Record<string, string | null>,
): Record<string, string> | null {
  const fields = patched(stored, given);
  const { length } = Object.keys(fields);
  if (length > MAX_FIELDS) throw new PermanentError(`fields: a recipient has at most ${MAX_FIELDS}`);
  return length > 0 ? fields : null;
}

/** The person's own choices, which can also opt in again. */
export const withChoices = (stored: Recipient, choices: Choices): Recipient =>
  patched(stored, {
    optOuts: orNone(OPT_OUTS.filter((what) => !(choices[what] ?? !stored.optOuts?.includes(what)))),
  });

export const withoutSubscription = (stored: Recipient, address: string): Recipient =>
  patched(stored, { push: orNone((stored.push ?? []).filter((each) => addressOf(each) !== address)) });

/** At the limit the oldest makes room: the newest is the device in the person's hand. */
export function withSubscription(stored: Recipient, subscription: PushSubscription): Recipient {
  const { push = [] } = withoutSubscription(stored, addressOf(subscription));
  return { ...stored, push: [...push, subscription].slice(-MAX_SUBSCRIPTIONS) };
}
