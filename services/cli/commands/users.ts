import { type Command, Option } from 'commander';
import { ROLES } from '../../accounts/roles.ts';
import type { User } from '../../accounts/users.ts';
import { Api, path } from '../api.ts';
import { leaf } from '../arguments.ts';
import { type CommonOptions, print, table } from '../output.ts';

type Options = CommonOptions & Partial<User>;

const withRole = (command: Command): Command =>
  command
    .addOption(new Option('--role <role>', 'what the user may do').choices(ROLES))
    .option('--dealer <id>', "the dealer whose data the user sees; implies the role 'dealer'");

const roleIn = ({ role, dealer }: Options): string | undefined => role ?? (dealer && 'dealer');

const rows = (users: User[]): string =>
  table(
    users.map(({ id, email, role, tenant, dealer }) => ({ id, email, role, tenant, dealer })),
    'No users yet; see "milepost users invite".',
  );

export function addUserCommands(program: Command): void {
  leaf(program, 'link', 'Print a link that opens the console signed in', 'link', 'link --user USER_ID')
    .option('--user <id>', 'for this user, where no mail server is set')
    .action(async (options: CommonOptions & { user?: string }) => {
      const api = await Api.find(options);
      const link = await api.consoleLink(options.user);
      print(options, { url: link }, () => link);
    });

  const users = program.command('users').description('Invite, list, change and remove users');

  withRole(
    leaf(
      users,
      'invite <email>',
      'Add a user, a viewer by default, and mail an invitation',
      'users invite office@example.com --tenant acme --role manager',
      'users invite ops@example.com --role operator',
    ),
  )
    .option('--tenant <tenant>', 'by name or id; every role but operator needs one')
    .action(async (email: string, options: Options) => {
      const api = await Api.find(options);
      const user = await api.call<User & { invited: boolean }>('POST', '/v1/users', {
        query: { tenant: options.tenant },
        body: { email, role: roleIn(options) ?? 'viewer', dealer: options.dealer },
      });
      print(options, user, ({ id, role, invited }) =>
        invited
          ? `Invited ${user.email} as ${role}: ${id}`
          : `Added ${user.email} as ${role}, but no mail could be sent. Pass on a link from: milepost link --user ${id}`,
      );
    });

  leaf(users, 'list', 'List the users', 'users list --tenant acme')
    .option('--tenant <tenant>', 'by name or id')
    .action(async (options: Options) => {
      const api = await Api.find(options);
      print(options, await api.list<User>('/v1/users', { tenant: options.tenant }), rows);
    });

  withRole(
    leaf(users, 'change <id>', "Change a user's role or address", 'users change USER_ID --role viewer'),
  )
    .option('--email <address>', 'a new address, which signs the user out')
    .action(async (id: string, options: Options) => {
      const body = { email: options.email, role: roleIn(options), dealer: options.dealer };
      const api = await Api.find(options);
      print(options, await api.call<User>('PATCH', path`/v1/users/${id}`, { body }), (user) => rows([user]));
    });

  leaf(users, 'remove <id>', 'Remove a user, whose access ends at once', 'users remove USER_ID').action(
    async (id: string, options: Options) => {
      const api = await Api.find(options);
      print(
        options,
        await api.call<User>('DELETE', path`/v1/users/${id}`),
        ({ email }) => `Removed ${email}.`,
      );
    },
  );
}
