import { type Command, Option } from 'commander';
import type { KeyInfo } from '../../accounts/keys.ts';
import type { Tenant } from '../../base/job.ts';
import { Api, path } from '../api.ts';
import { integer, leaf } from '../arguments.ts';
import { type CommonOptions, print, table } from '../output.ts';

type Options<Own> = CommonOptions & Partial<Own>;

const SHOWN_ONCE = 'Keep the key now: it is stored only as a hash.';

export function addAccountCommands(program: Command): void {
  const tenants = program.command('tenants').description('Create and list tenants');

  leaf(
    tenants,
    'create <name>',
    'Create a tenant with its first key',
    'tenants create acme --email ops@example.com',
  )
    .option('--email <address>', 'where Milepost tells the tenant of trouble')
    .option('--timezone <zone>', 'for days and quiet hours; default: UTC')
    .action(async (name: string, options: Options<Tenant>) => {
      const body = { name, email: options.email, timezone: options.timezone };
      const api = await Api.find(options);
      const created = await api.call<{ id: string; key: string }>('POST', '/v1/tenants', { body });
      print(options, created, ({ id, key }) => `Tenant: ${id}\nKey:    ${key}\n${SHOWN_ONCE}`);
    });

  leaf(tenants, 'list', 'List the tenants', 'tenants list').action(async (options: CommonOptions) => {
    const api = await Api.find(options);
    print(options, await api.list<Tenant>('/v1/tenants'), (all) =>
      table(
        all.map(({ id, name, email, timezone }) => ({ id, name, email, timezone })),
        'No tenants yet; see "milepost tenants create".',
      ),
    );
  });

  const keys = program.command('keys').description('Create, list and revoke keys');

  leaf(
    keys,
    'create',
    'Create a key',
    'keys create --tenant acme --scope read',
    'keys create --tenant acme --scope send --truck 007',
  )
    .option('--tenant <tenant>', 'by name or id; every scope but admin needs one')
    .addOption(
      new Option('--scope <scope>', 'what it may do; default: tenant').choices([
        'admin',
        'tenant',
        'send',
        'read',
      ]),
    )
    .option('--truck <id>', 'limit a send key to one truck')
    .option('--dealer <id>', 'limit a read key to one dealer')
    .option('--rate-limit <number>', 'the requests that it may make a second', integer(1))
    .option('--name <text>', 'what it is for')
    .action(async (options: Options<KeyInfo>) => {
      const { tenant, truck, dealer, name, scope = truck ? 'send' : dealer ? 'read' : 'tenant' } = options;
      const api = await Api.find(options);
      const created = await api.call<{ id: string; key: string }>('POST', '/v1/keys', {
        query: { tenant },
        body: { scope, truck, dealer, name, rateLimit: options.rateLimit },
      });
      print(options, created, ({ id, key }) => `Id:  ${id}\nKey: ${key}\n${SHOWN_ONCE}`);
    });

  leaf(keys, 'list', 'List the keys', 'keys list --tenant acme')
    .option('--tenant <tenant>', 'by name or id')
    .action(async (options: Options<KeyInfo>) => {
      const api = await Api.find(options);
      print(options, await api.list<KeyInfo>('/v1/keys', { tenant: options.tenant }), (all) =>
        table(
          all.map(({ id, name, scope, tenant, truck, dealer, revokedAt }) => ({
            id,
            name,
            scope,
            tenant,
            'limited to': truck ?? dealer,
            revoked: revokedAt?.toString(),
          })),
        ),
      );
    });

  leaf(keys, 'revoke <id>', 'Revoke a key', 'keys revoke key_5d41402abc4b2a76b971').action(
    async (id: string, options: CommonOptions) => {
      const api = await Api.find(options);
      print(options, await api.call('DELETE', path`/v1/keys/${id}`), () => `Revoked ${id}.`);
    },
  );
}
