import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { Argument, type Command } from 'commander';
import type { ShownErasure } from '../../erasure/routes.ts';
import { Api, path } from '../api.ts';
import { tenantLeaf } from '../arguments.ts';
import { count, plain, print, table, type TenantOptions } from '../output.ts';
import { UsageError } from '../usage.ts';

type Options = TenantOptions & { yes?: boolean; wait?: boolean };

const TELL_AFTER_MS = 30_000;

async function confirm(what: string): Promise<void> {
  process.stderr.write(`This erases ${plain(what)} for good. Type "yes" to go on: `);
  const lines = createInterface({ input: process.stdin });
  const first = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (first.done)
    throw new UsageError('Nothing was erased: there was no answer. Add --yes to go on without one.');
  if (!/^y(es)?$/i.test(first.value.trim())) throw new Error('Nothing was erased.');
}

async function untilDone(api: Api, { id }: ShownErasure): Promise<ShownErasure> {
  const hint = globalThis.setTimeout(
    () =>
      console.error(`Still erasing, which takes a running worker. It goes on without this command: ${id}`),
    TELL_AFTER_MS,
  );
  try {
    for (; ; await setTimeout(250)) {
      const erasure = await api.call<ShownErasure>('GET', path`/v1/erasures/${id}`);
      if (erasure.state === 'done') return erasure;
    }
  } finally {
    clearTimeout(hint);
  }
}

function describe({ id, kind, state, leads }: ShownErasure): string {
  const what = `the ${kind}${leads === undefined ? '' : `, with ${count(leads, 'stored lead')}`}`;
  return state === 'done' ? `Erased ${what} (${id}).` : `Erasing ${what} (${id}); see "milepost erasures".`;
}

export function addEraseCommands(program: Command): void {
  tenantLeaf(
    program,
    'erase',
    'Erase a truck, a recipient, a buyer or a whole tenant for good',
    'erase truck 007 --tenant acme',
    'erase buyer buyer-17@example.com --tenant acme --yes',
    'erase tenant acme',
  )
    .addArgument(new Argument('<kind>').choices(['truck', 'recipient', 'buyer', 'tenant']))
    .argument('<who>', "an id, a buyer's email address or phone number, or a tenant's name")
    .option('-y, --yes', 'do not ask first')
    .option('--no-wait', 'return once it has begun')
    .action(async (kind: string, who: string, options: Options) => {
      const { tenant, yes, wait } = options;
      if (kind === 'tenant' && tenant !== undefined)
        throw new UsageError('"erase tenant" takes the tenant as its argument, and no --tenant.');
      const api = await Api.find(options);
      const { name } = await api.call<{ name: string }>('GET', '/v1/tenant', {
        query: { tenant: kind === 'tenant' ? who : tenant },
      });
      if (!yes)
        await confirm(kind === 'tenant' ? `tenant ${name} and all its data` : `${kind} ${who} of ${name}`);
      const begun = await (kind === 'tenant'
        ? api.call<ShownErasure>('DELETE', path`/v1/tenants/${who}`)
        : api.call<ShownErasure>('POST', '/v1/erasures', { query: { tenant }, body: { [kind]: who } }));
      print(options, wait ? await untilDone(api, begun) : begun, describe);
    });

  tenantLeaf(program, 'erasures', 'List the erasures, newest first', 'erasures --tenant acme').action(
    async (options: Options) => {
      const api = await Api.find(options);
      print(options, await api.list<ShownErasure>('/v1/erasures', { tenant: options.tenant }), (all) =>
        table(
          all.map(({ id, tenant, kind, state, requestedAt, by }) => ({
            id,
            tenant,
            kind,
            state,
            requested: requestedAt,
            by,
          })),
        ),
      );
    },
  );
}
