import { Send, Webhook } from 'lucide';
import type { VNode } from 'preact';
import {
  Action,
  api,
  Badge,
  Card,
  count,
  Empty,
  Facts,
  FormDialog,
  href,
  Loaded,
  Notice,
  Page,
  PagedTable,
  path,
  plural,
  Time,
  useGet,
  useSession,
  type Views,
} from '../kit/index.ts';
import { type Attempt, Outcome, resend } from './attempt.tsx';
import { Changes, Controls, ResendPeriod } from './partner-changes.tsx';
import { bodyOf, EVENTS, type Partner, PartnerFields, type PartnerValues } from './partner-form.tsx';
import { useNewSecret } from './secrets.tsx';

const EVERY_MS = 3000;
const TONES = { active: 'good', paused: 'warn', down: 'bad' } as const;

const State = ({ state }: Partner): VNode => <Badge tone={TONES[state]}>{state}</Badge>;
const eventsOf = ({ events }: Partner): string => events.map((type) => EVENTS[type] ?? type).join(', ');
const dealersOf = ({ dealers }: Partner): string =>
  !dealers ? 'All' : dealers.length > 3 ? plural(dealers.length, 'dealer') : dealers.join(', ');

function Partners(): VNode {
  const { mayChange } = useSession();
  const [secret, showSecret] = useNewSecret();
  const create = (values: PartnerValues, idempotencyKey: string): Promise<void> =>
    api.post<{ secret: string }>('/v1/partners', bodyOf(values), { idempotencyKey }).then(showSecret);
  const adding = (
    <FormDialog label="New partner" submit="Create" opener="primary" onSubmit={create}>
      <PartnerFields />
    </FormDialog>
  );
  return (
    <Page
      title="Partners"
      about="Each gets a signed request for every lead or alert that it wants."
      actions={mayChange && adding}
    >
      <Card>
        <PagedTable<Partner>
          label="Partners"
          from="/v1/partners"
          everyMs={EVERY_MS}
          columns={[
            { title: 'Partner', cell: ({ id, name }) => <a href={href(path`/partners/${id}`)}>{name}</a> },
            { title: 'State', cell: (partner) => <State {...partner} /> },
            { title: 'URL', minor: true, cell: ({ url }) => <code class="one-line">{url}</code> },
            { title: 'Gets', cell: eventsOf },
            { title: 'Dealers', minor: true, cell: dealersOf },
          ]}
          empty={
            <Empty title="No partners yet" icon={Webhook}>
              A manager adds one with the URL of a CRM, or of any system that takes webhooks.
            </Empty>
          }
        />
      </Card>
      {secret}
    </Page>
  );
}

const Subject = ({ subject }: Attempt): VNode =>
  subject.startsWith('lead_') ? (
    <a href={href(path`/leads/${subject}`)} title={subject}>
      Lead {subject.slice(-6)}
    </a>
  ) : (
    <span title={subject}>Alert {subject.slice(-6)}</span>
  );

function Deliveries(partner: Partner): VNode {
  const { mayChange } = useSession();
  const { id } = partner;
  return (
    <Card
      title="Deliveries"
      about="Every attempt, newest first."
      actions={mayChange && <ResendPeriod {...partner} />}
    >
      <PagedTable<Attempt>
        label="Deliveries"
        from={path`/v1/partners/${id}/attempts`}
        everyMs={EVERY_MS}
        keyOf={({ subject, at }) => subject + at}
        columns={[
          { title: 'Of', cell: (attempt) => <Subject {...attempt} /> },
          { title: 'Outcome', cell: (attempt) => <Outcome {...attempt} /> },
          { title: 'Answer', minor: true, cell: ({ answer }) => <span class="muted">{answer ?? '–'}</span> },
          { title: 'Took', number: true, minor: true, cell: ({ ms }) => `${count(ms)} ms` },
          { title: 'When', cell: ({ at }) => <Time at={at} ago /> },
          {
            cell: ({ subject, outcome }) =>
              mayChange &&
              outcome !== 'failed' && (
                <Action kind="quiet" run={() => resend(id, { subject })}>
                  Send again
                </Action>
              ),
          },
        ]}
        empty={
          <Empty title="No deliveries yet" icon={Send}>
            It gets the leads that arrive after it was added.
          </Empty>
        }
      />
    </Card>
  );
}

function OnePartner({ id }: { id: string }): VNode {
  const { mayChange } = useSession();
  const load = useGet<Partner>(path`/v1/partners/${id}`, {}, EVERY_MS);
  const { data } = load;
  return (
    <Page
      title={data?.name ?? 'Partner'}
      parent={['Partners', '/partners']}
      badge={data && <State {...data} />}
      actions={mayChange && data && <Controls {...data} />}
    >
      <Loaded from={load}>
        {(partner) => (
          <>
            {partner.state !== 'active' && (
              <Notice tone="warn">
                It has been {partner.state} since <Time at={partner.since} />. Its deliveries wait, and go out
                when it is {partner.state === 'down' ? 'back' : 'resumed'}.
              </Notice>
            )}
            <Card title="Settings" actions={mayChange && <Changes {...partner} />}>
              <Facts
                of={{
                  URL: <code>{partner.url}</code>,
                  Gets: eventsOf(partner),
                  Dealers: dealersOf(partner),
                  Headers: partner.headers.join(', ') || null,
                  'Requests at once': partner.concurrency,
                  Waiting: plural(partner.backlog, 'delivery', 'deliveries'),
                }}
              />
            </Card>
            <Deliveries {...partner} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

export const views: Views = { '/partners': Partners, '/partners/:id': OnePartner };
