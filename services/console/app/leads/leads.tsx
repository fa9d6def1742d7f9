import { Download } from 'lucide';
import type { VNode } from 'preact';
import {
  addDays,
  api,
  Card,
  Code,
  Erase,
  Facts,
  Field,
  Filter,
  FormDialog,
  href,
  Icon,
  isDay,
  Loaded,
  Page,
  path,
  startOfDay,
  Time,
  useAddress,
  useGet,
  useSession,
  type Views,
} from '../kit/index.ts';
import { adPath, titleOf } from './ad.ts';
import { buyerOf, type Lead, LeadTable, Status, STATUSES } from './lead-table.tsx';
import { DayFilter } from './period.tsx';
import { Trail } from './trail.tsx';

function Leads(): VNode {
  const { role, zone } = useSession();
  const { dealer, status, buyer, from, to } = useAddress().query;
  const startOf = (day: string): string => new Date(startOfDay(day, zone)).toISOString();
  const query = {
    dealer,
    status,
    buyer,
    from: isDay(from) ? startOf(from) : undefined,
    to: isDay(to) ? startOf(addDays(to, 1)) : undefined,
  };
  const howToFill =
    role === 'dealer' ? (
      'When a buyer asks about one of your ads, it shows here.'
    ) : (
      <>
        They show here as soon as a <a href={href('/sources')}>source</a> posts them.
      </>
    );
  return (
    <Page
      title="Leads"
      about="Buyers’ questions, newest first."
      actions={
        <a class="button" download href={href('/v1/leads/export', query)}>
          <Icon of={Download} /> CSV
        </a>
      }
    >
      <Card>
        <div class="row filters">
          <Filter label="Email or phone" name="buyer" />
          {role !== 'dealer' && <Filter label="Dealer’s id" name="dealer" />}
          <Filter label="Status" name="status" options={{ '': 'Any status', ...STATUSES }} />
          <DayFilter label="From" name="from" />
          <DayFilter label="To" name="to" />
        </div>
        <LeadTable
          query={query}
          none={Object.values(query).some(Boolean) ? 'None matches these filters.' : howToFill}
        />
      </Card>
    </Page>
  );
}

function Question(lead: Lead): VNode {
  const { role } = useSession();
  const { text, email, phone, dealer, ad, raw } = lead;
  return (
    <Card title="Question">
      {text && <blockquote class="question">{text}</blockquote>}
      <Facts
        of={{
          // Escaped, or a buyer could add headers to the dealer's reply.
          'Email address': email && <a href={path`mailto:${email}`.replace('%40', '@')}>{email}</a>,
          Phone: phone && <a href={`tel:${phone.replace(/\(0\)|[^\d+]/g, '')}`}>{phone}</a>,
          Ad: ad && <a href={href(adPath(role, dealer, ad))}>{titleOf(ad, lead.adDetails)}</a>,
          Dealer: role === 'dealer' ? null : <a href={href(path`/dealers/${dealer}`)}>{dealer}</a>,
          Received: <Time at={lead.receivedAt} />,
          'Sender’s id': <code>{lead.externalId}</code>,
        }}
      />
      {raw && (
        <details>
          <summary class="muted">The body in which it came</summary>
          <Code>{raw}</Code>
        </details>
      )}
    </Card>
  );
}

// Buyers also write "none" or "-", which would be refused.
const addressesOf = ({ email, phone }: Lead): string[] =>
  [email ?? '', phone ?? ''].filter((address) => /\S@\S|(\d\D*){5}/.test(address));

function OneLead({ id }: { id: string }): VNode {
  const { mayChange } = useSession();
  const at = path`/v1/leads/${id}`;
  const lead = useGet<Lead>(at);
  const { data } = lead;
  return (
    <Page
      title={data ? buyerOf(data) : 'Lead'}
      parent={['Leads', '/leads']}
      badge={data && <Status {...data} />}
      actions={
        mayChange &&
        data && (
          <>
            <FormDialog label="Change status" submit="Save" onSubmit={(values) => api.patch(at, values)}>
              <Field label="Status" name="status" options={STATUSES} initial={data.status} />
            </FormDialog>
            <Erase kind="buyer" who={addressesOf(data)} back="/leads">
              Every lead with this email address or phone number goes, at all dealers. Partners keep what they
              were sent.
            </Erase>
          </>
        )
      }
    >
      <Loaded from={lead}>
        {(loaded) => (
          <div class="columns">
            <Question {...loaded} />
            <Card title="Trail">
              <Trail lead={id} />
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

export const views: Views = { '/leads': Leads, '/leads/:id': OneLead };
