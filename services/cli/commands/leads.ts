import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { ShownLead } from '../../leads/store/shape.ts';
import type { Trail } from '../../leads/trail.ts';
import { Api, path } from '../api.ts';
import { integer, tenantLeaf, time } from '../arguments.ts';
import { type CommonOptions, count, print, table } from '../output.ts';
import { UsageError } from '../usage.ts';

type Search = Partial<Record<'tenant' | 'dealer' | 'ad' | 'status' | 'buyer' | 'from' | 'to', string>>;
type Options = CommonOptions & Search;

const queryOf = ({ tenant, dealer, ad, status, buyer, from, to }: Options): Search => ({
  ...{ tenant, dealer, ad, status, buyer, from, to },
});

const searching = (command: Command): Command =>
  command
    .option('--dealer <id>', "only this dealer's")
    .option('--ad <id>', 'only those for this ad')
    .option('--status <status>', 'new, contacted, won, lost or spam')
    .option('--buyer <address>', 'by email address or phone number')
    .option('--from <time>', 'received at or after', time)
    .option('--to <time>', 'received before', time);

function describe({ trail, ...lead }: ShownLead & { trail: Trail }): string {
  const { id, externalId, dealer, ad, status, name, email, phone, text, adDetails } = lead;
  const fields = { id, externalId, dealer, ad, title: adDetails?.title, status, name, email, phone, text };
  const { received, enriched, stored, partners = [], notice } = trail;
  const steps = [
    { step: 'received', at: received.at, outcome: received.source },
    { step: 'enriched', at: enriched.at, outcome: enriched.outcome },
    { step: 'stored', at: stored.at, outcome: '' },
    ...partners.map(({ partner, name = partner, state, attempts }) => ({
      step: `partner ${name}`,
      at: attempts.at(-1)?.at,
      outcome: `${state}, ${count(attempts.length, 'attempt')}`,
    })),
    { step: 'notice', at: notice.at, outcome: [notice.state, notice.answer].filter(Boolean).join(': ') },
  ];
  const known = Object.entries(fields).flatMap(([field, value]) => (value ? { field, value } : []));
  return `${table(known)}\n\n${table(steps)}`;
}

export function addLeadCommands(program: Command): void {
  const leads = program.command('leads').description('Find leads, follow one, and export them');
  const command = (usage: string, description: string, example: string): Command =>
    tenantLeaf(leads, usage, description, `leads ${example} --tenant acme`);

  searching(command('list', 'List the newest leads', 'list --dealer d-17'))
    .option('--limit <count>', 'how many', integer(1), 20)
    .action(async (options: Options & { limit: number }) => {
      const api = await Api.find(options);
      print(options, await api.list<ShownLead>('/v1/leads', queryOf(options), options.limit), (all) =>
        table(
          all.map(({ id, receivedAt, dealer, ad, adDetails, name, status }) => ({
            ...{ id, received: receivedAt, dealer },
            ...{ ad: adDetails?.title ?? ad, buyer: name, status },
          })),
        ),
      );
    });

  command('show <id>', 'Show a lead and its trail', 'show lead_5d41402abc4b2a76b9719d91').action(
    async (id: string, options: Options) => {
      const api = await Api.find(options);
      const call = { query: queryOf(options) };
      const lead = await api.call<ShownLead>('GET', path`/v1/leads/${id}`, call);
      const trail = await api.call<Trail>('GET', path`/v1/leads/${id}/trail`, call);
      print(options, { ...lead, trail }, describe);
    },
  );

  searching(command('export', 'Write the leads that match as CSV', 'export --status won')).action(
    async (options: Options) => {
      if (options.json) throw new UsageError('An export is CSV; for JSON, use "leads list --json".');
      const api = await Api.find(options);
      const csv = await api.open('GET', '/v1/leads/export', { query: queryOf(options) });
      await pipeline(csv, process.stdout, { end: false });
    },
  );
}
