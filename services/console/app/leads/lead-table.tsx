import { MessageSquareText } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import {
  Badge,
  type Column,
  Empty,
  href,
  PagedTable,
  path,
  type Query,
  Time,
  type Tone,
  useSession,
} from '../kit/index.ts';
import { type AdDetails, titleOf } from './ad.ts';
import './leads.css';

export const STATUSES = { new: 'New', contacted: 'Contacted', won: 'Won', lost: 'Lost', spam: 'Spam' };
const TONES: Record<string, Tone> = { new: 'info', contacted: 'warn', won: 'good' };

export interface Lead extends Record<
  'source' | 'ad' | 'name' | 'email' | 'phone' | 'text' | 'raw',
  string | null
> {
  id: string;
  externalId: string;
  dealer: string;
  receivedAt: string;
  adDetails: AdDetails | null;
  status: keyof typeof STATUSES;
}

export const buyerOf = ({ name, email, phone, externalId }: Lead): string =>
  name ?? email ?? phone ?? `Lead ${externalId}`;

export const Status = ({ status }: Lead): VNode => <Badge tone={TONES[status]}>{STATUSES[status]}</Badge>;

interface LeadTableProps {
  query: Query;
  limit?: number;
  /** What to do when there are none. */
  none: ComponentChildren;
}

export function LeadTable({ query, limit, none }: LeadTableProps): VNode {
  const isOneDealer = useSession().dealer ?? query.dealer;
  const columns: (Column<Lead> | false)[] = [
    {
      title: 'Buyer',
      cell: (lead) => (
        <div class="two-lines">
          <a href={href(path`/leads/${lead.id}`)}>{buyerOf(lead)}</a>
          {lead.ad && !query.ad && <small>{titleOf(lead.ad, lead.adDetails)}</small>}
        </div>
      ),
    },
    { title: 'Question', minor: true, cell: ({ text }) => <span class="one-line muted">{text ?? '–'}</span> },
    !isOneDealer && {
      title: 'Dealer',
      minor: true,
      cell: ({ dealer }) => <a href={href(path`/dealers/${dealer}`)}>{dealer}</a>,
    },
    { title: 'Status', cell: (lead) => <Status {...lead} /> },
    { title: 'Received', cell: ({ receivedAt }) => <Time at={receivedAt} ago /> },
  ];
  return (
    <PagedTable<Lead>
      label="Leads"
      from="/v1/leads"
      query={query}
      limit={limit}
      everyMs={10_000}
      columns={columns.filter((column) => column !== false)}
      empty={
        <Empty title="No leads" icon={MessageSquareText}>
          {none}
        </Empty>
      }
    />
  );
}
