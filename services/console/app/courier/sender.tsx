import type { VNode } from 'preact';
import { api, Card, Facts, Field, FormDialog, Loaded, useGet, useSession } from '../kit/index.ts';

interface Preferences {
  senderName?: string;
  senderAddress?: string;
  replyTo?: string;
  country?: string;
  quietHours?: { from: string; until: string };
}

const AT = '/v1/courier';
const CLEARED = { senderName: null, replyTo: null, country: null, quietHours: null };

function Edit({ senderName, senderAddress, replyTo, country, quietHours }: Preferences): VNode {
  const isOperator = useSession().role === 'operator';
  const save = (values: Preferences): Promise<string> =>
    api
      .patch(AT, {
        ...CLEARED,
        ...(isOperator && { senderAddress: null }),
        ...values,
        country: values.country?.toUpperCase() ?? null,
      })
      .then(() => 'Saved.');
  return (
    <FormDialog label="Edit" title="Sender and quiet hours" submit="Save" onSubmit={save}>
      <Field label="Sender’s name" name="senderName" initial={senderName} />
      {isOperator && (
        <Field label="Sender’s address" name="senderAddress" type="email" initial={senderAddress} />
      )}
      <Field label="Reply to" name="replyTo" type="email" initial={replyTo} />
      <Field
        label="Country"
        name="country"
        initial={country}
        hint="Such as NL, for phone numbers without a country code."
      />
      <Field label="Quiet from" name="quietHours.from" type="time" initial={quietHours?.from} />
      <Field label="Quiet until" name="quietHours.until" type="time" initial={quietHours?.until} />
    </FormDialog>
  );
}

export function Sender(): VNode {
  const { mayChange, zone } = useSession();
  const preferences = useGet<Preferences>(AT);
  const unset = (words: string): VNode => <span class="muted">{words}</span>;
  return (
    <Card
      title="Sender and quiet hours"
      about="In quiet hours, email, push and SMS wait. The inbox and urgent messages never do."
      actions={mayChange && preferences.data && <Edit {...preferences.data} />}
    >
      <Loaded from={preferences}>
        {({ senderName, senderAddress, replyTo, country, quietHours }) => (
          <Facts
            of={{
              'Sender’s name': senderName ?? unset('The default'),
              'Sender’s address': senderAddress ?? unset('The instance’s; an operator can change it'),
              'Reply to': replyTo ?? unset('The default'),
              Country: country ?? unset('None, so phone numbers need a country code'),
              'Quiet hours': quietHours
                ? `${quietHours.from} to ${quietHours.until} in the recipient’s zone, or else ${zone}`
                : unset('None'),
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}
