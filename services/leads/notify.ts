import { defineStage, type Lead, type MessageInput, type Stage, topics } from '../../sdk/index.ts';
import { email } from '../base/http/shapes.ts';
import { noticeMessage } from '../base/notices.ts';
import { LEAD_BATCHES } from './store/stage.ts';

export const noticeId = (lead: string): string => `notice_${lead}`;

const oneLine = (text: string): string =>
  text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, 300);

export function leadNotice(lead: Lead, to: string): MessageInput {
  const { name, phone, ad, adDetails } = lead;
  const car = adDetails?.title ?? (ad && `ad ${ad}`);
  const replyTo = email.safeParse(lead.email?.trim()).data;
  const details = Object.entries({
    Name: name,
    Email: lead.email,
    Phone: phone,
    Ad: car,
    Link: adDetails?.url,
  })
    .flatMap(([label, value]) => (value ? `${label}: ${oneLine(value)}` : []))
    .join('\n');
  const opening = `You have a new lead.${replyTo ? ' Reply to this email to answer the buyer.' : ''}`;

  return noticeMessage({
    id: noticeId(lead.id),
    tenant: lead.tenant,
    about: lead.dealer,
    erasedWith: `lead/${lead.id}`,
    email: to,
    replyTo,
    unlisted: true,
    subject: oneLine(`New lead${name ? ` from ${name}` : ''}${car ? ` for ${car}` : ''}`),
    text: [opening, details, lead.text].filter(Boolean).join('\n\n'),
  });
}

/** The address was fixed when the lead was stored, so a replay tells no dealer who has got one since. */
export const notifyStage = (): Stage<Lead> =>
  defineStage({
    ...LEAD_BATCHES,
    name: 'lead-notify',
    from: topics.leadsStored,
    emits: [topics.messages],
    handleBatch(batch, { emit }) {
      for (const received of batch) {
        const lead = received.event;
        if (lead.dealerEmail) emit(topics.messages, leadNotice(lead, lead.dealerEmail), received);
      }
    },
  });
