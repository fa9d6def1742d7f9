import type { ComponentChildren, VNode } from 'preact';
import { Confirm, count, href, Loaded, path, Time, type Tone, useGet, useSession } from '../kit/index.ts';
import { type Attempt, Outcome, resend, TONES } from './attempt.tsx';

interface Delivery {
  partner: string;
  name?: string;
  state: keyof typeof DELIVERIES;
  attempts: Attempt[];
}

interface Steps {
  received: { at: string };
  enriched: { at: string | null; outcome: keyof typeof ENRICHMENTS };
  stored: { at: string };
  partners?: Delivery[];
  notice: { state: keyof typeof NOTICES; to?: string; at?: string; answer?: string };
}

const ENRICHMENTS = {
  found: ['Ad found', 'good'],
  missing: ['There is no such ad', 'warn'],
  none: ['It names no ad', 'plain'],
  pending: ['Waiting for the ad', 'warn'],
} as const;
const DELIVERIES = {
  sent: 'Sent to',
  pending: 'On its way to',
  refused: 'Refused by',
  cancelled: 'Cancelled for',
};
const NOTICES = {
  sent: 'Emailed to the dealer',
  pending: 'The dealer’s email is on its way',
  failed: 'The dealer’s email failed',
  skipped: 'Not emailed to the dealer',
};

interface StepProps {
  title: ComponentChildren;
  tone?: Tone;
  at?: string | null;
  children?: ComponentChildren;
}

const Step = ({ title, tone = 'good', at, children }: StepProps): VNode => (
  <li class={tone}>
    <header class="row">
      <strong>{title}</strong>
      {at && (
        <small class="muted">
          <Time at={at} />
        </small>
      )}
    </header>
    {children}
  </li>
);

function PartnerStep({ lead, partner, name = partner, state, attempts }: Delivery & { lead: string }): VNode {
  const { mayChange } = useSession();
  const title = (
    <>
      {DELIVERIES[state]} <a href={href(path`/partners/${partner}`)}>{name}</a>
    </>
  );
  return (
    <Step title={title} tone={TONES[state]}>
      <div class="attempts" role="group" aria-label={`Attempts for ${name}`} tabIndex={0}>
        {attempts.map((attempt) => (
          <header class="row muted">
            <small>
              <Outcome {...attempt} /> in {count(attempt.ms)} ms{attempt.answer && `: ${attempt.answer}`}
            </small>
            <small>
              <Time at={attempt.at} />
            </small>
          </header>
        ))}
      </div>
      {mayChange && (state === 'sent' || state === 'refused') && (
        <div>
          <Confirm
            label="Send again"
            title={`Send this lead to ${name} again?`}
            kind="primary"
            run={() => resend(partner, { subject: lead })}
          >
            It keeps its <code>webhook-id</code>, so the partner can tell that it is a repeat.
          </Confirm>
        </div>
      )}
    </Step>
  );
}

export const Trail = ({ lead }: { lead: string }): VNode => (
  <Loaded from={useGet<Steps>(path`/v1/leads/${lead}/trail`, {}, 3000)}>
    {({ received, enriched, stored, partners, notice }) => (
      <ol class="trail">
        <Step title="Received" at={received.at} />
        <Step
          title={ENRICHMENTS[enriched.outcome][0]}
          tone={ENRICHMENTS[enriched.outcome][1]}
          at={enriched.at}
        />
        <Step title="Stored" at={stored.at} />
        {partners?.map((delivery) => (
          <PartnerStep key={delivery.partner} lead={lead} {...delivery} />
        ))}
        <Step title={NOTICES[notice.state]} tone={TONES[notice.state]} at={notice.at}>
          <small class="muted">
            {[notice.to, notice.state !== 'sent' && notice.answer].filter(Boolean).join(': ')}
          </small>
        </Step>
      </ol>
    )}
  </Loaded>
);
