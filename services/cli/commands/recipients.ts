import type { Command } from 'commander';
import type { Preferences } from '../../courier/preferences.ts';
import type { ShownRecipient } from '../../courier/recipients/routes.ts';
import { Api } from '../api.ts';
import { integer, tenantLeaf } from '../arguments.ts';
import { print, table, type TenantOptions } from '../output.ts';
import { UsageError } from '../usage.ts';

type Options<Own> = TenantOptions & Partial<Own>;

export function addRecipientCommands(program: Command): void {
  const recipients = program.command('recipients').description('Import and list those who get messages');

  tenantLeaf(
    recipients,
    'import <file>',
    'Add or change recipients from CSV',
    'recipients import people.csv --tenant acme',
    'recipients import staff.csv --tenant acme --country NL --columns "id=Badge,phone=Work mobile"',
  )
    .option('--columns <list>', 'the columns in order (id,email,-,phone), or by name (id=Badge)')
    .option('--country <code>', "of phone numbers without a country code; default: the tenant's")
    .action(async (path: string, options: Options<{ columns: string; country: string }>) => {
      const { importOptions, openRecipientFile } =
        await import('../../courier/recipients/import/recipient-file.ts');
      const { importItems } = await import('../import-items.ts');
      const { data: given, error } = importOptions.safeParse(options);
      if (error) throw new UsageError(`--${error.issues[0]!.path.join()} ${error.issues[0]!.message}.`);
      const api = await Api.find(options);
      const { country } = await api.call<Preferences>('GET', '/v1/courier', {
        query: { tenant: options.tenant },
      });
      const file = await openRecipientFile(path, { ...given, country: given.country ?? country });
      await importItems(api, '/v1/recipients', file, options);
    });

  tenantLeaf(recipients, 'list', 'List the recipients', 'recipients list --tenant acme --tag drivers')
    .option('--tag <tag>', 'only those with this tag')
    .option('--search <text>', 'the start of an id, name or email')
    .option('--limit <count>', 'at most this many; default: all', integer(1))
    .action(async (options: Options<{ tag: string; search: string; limit: number }>) => {
      const { tenant, tag, search, limit } = options;
      const api = await Api.find(options);
      print(
        options,
        await api.list<ShownRecipient>('/v1/recipients', { tenant, tag, search }, limit),
        (all) =>
          table(
            all.map(({ id, name, email, phone, tags, push, channels }) => ({
              ...{ id, name, email, phone },
              devices: push.length,
              tags: tags.join(', '),
              'opted out': Object.entries(channels)
                .flatMap(([what, wanted]) => (wanted ? [] : what))
                .join(', '),
            })),
          ),
      );
    });
}
