import type { VNode } from 'preact';
import { api, Field } from '../kit/index.ts';
import type { Channel } from './message.ts';

export interface Recipient {
  id: string;
  name?: string;
  email?: string;
  phone?: string;
  tags: string[];
  timezone?: string;
  fields: Record<string, string>;
  push: { endpoint?: string; fcmToken?: string }[];
  channels: Record<Channel | 'broadcasts', boolean>;
}

export const saveRecipient = (recipient: object): Promise<string> =>
  api.put('/v1/recipients', [recipient]).then(() => 'Saved.');

export const RecipientFields = ({ name, email, phone, tags, timezone }: Partial<Recipient>): VNode => (
  <>
    <Field label="Name" name="name" initial={name} />
    <Field label="Email address" name="email" type="email" initial={email} />
    <Field label="Phone" name="phone" type="tel" initial={phone} />
    <Field label="Tags" name="tags" list initial={tags} hint="With commas between them." />
    <Field
      label="Time zone"
      name="timezone"
      initial={timezone}
      hint="Such as Europe/Amsterdam, for quiet hours."
    />
  </>
);
