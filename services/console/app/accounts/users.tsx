import { UserPlus } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  Action,
  api,
  Badge,
  Card,
  Code,
  Confirm,
  Dialog,
  Empty,
  Field,
  FormDialog,
  Page,
  PagedTable,
  path,
  type Role,
  Time,
  useSession,
  type Views,
} from '../kit/index.ts';
import { useReach } from './reach.tsx';

interface User {
  id: string;
  email: string;
  role: Role;
  tenant?: string;
  dealer?: string;
  createdAt: string;
}

const TENANT_ROLES = {
  viewer: 'Viewer: reads everything',
  manager: 'Manager: changes everything',
  dealer: "Dealer: reads one dealer's ads and leads",
};
const OPERATOR_ROLE = { operator: 'Operator: runs the whole instance' };

function Details({ user }: { user?: User }): VNode {
  const [role, setRole] = useState<string | undefined>(user?.role);
  const mayAddOperator = useSession().role === 'operator' && !user;
  const roles =
    user?.role === 'operator' ? OPERATOR_ROLE : { ...TENANT_ROLES, ...(mayAddOperator && OPERATOR_ROLE) };
  return (
    <>
      <Field label="Email address" name="email" type="email" initial={user?.email} required />
      <Field
        label="Role"
        name="role"
        options={roles}
        initial={user?.role}
        onChange={({ target }: Event) => setRole((target as HTMLSelectElement).value)}
      />
      {role === 'dealer' && <Field label="Dealer's id" name="dealer" initial={user?.dealer} required />}
    </>
  );
}

/** For an instance that has no mail server. */
function SignInLink({ user }: { user: User }): VNode {
  const [link, setLink] = useState<{ url: string }>();
  return (
    <>
      <Action
        kind="quiet"
        run={async () => setLink(await api.post<{ url: string }>('/v1/console-links', { user: user.id }))}
      >
        Link
      </Action>
      {link && (
        <Dialog title={`Sign-in link for ${user.email}`} onClose={() => setLink(undefined)}>
          <p>It works once, for whoever opens it.</p>
          <Code>{link.url}</Code>
        </Dialog>
      )}
    </>
  );
}

function Changes({ user }: { user: User }): VNode {
  const route = path`/v1/users/${user.id}`;
  return (
    <>
      {useSession().role === 'operator' && <SignInLink user={user} />}
      <FormDialog
        label="Edit"
        title={`Edit ${user.email}`}
        submit="Save"
        opener="quiet"
        onSubmit={(values) => api.patch(route, values).then(() => 'Saved.')}
      >
        <Details user={user} />
      </FormDialog>
      <Confirm
        label="Remove"
        title={`Remove ${user.email}?`}
        opener="quiet"
        run={() => api.delete(route).then(() => 'Removed.')}
      >
        Their access ends at once, also where they are signed in.
      </Confirm>
    </>
  );
}

async function invite(values: Pick<User, 'email' | 'role'>, idempotencyKey: string): Promise<string> {
  const query = values.role === 'operator' ? { tenant: null } : {};
  const { invited } = await api.post<{ invited: boolean }>('/v1/users', values, { query, idempotencyKey });
  return invited
    ? `Invited ${values.email}.`
    : 'Added, but no mail could be sent. An operator can make a sign-in link.';
}

function Users(): VNode {
  const reach = useReach();
  return (
    <Page
      title="Users"
      about="People who sign in by email. A dealer's own address signs in without being listed here."
      actions={
        <>
          {reach.filter}
          <FormDialog label="Invite" title="Invite a user" opener="primary" onSubmit={invite}>
            <Details />
          </FormDialog>
        </>
      }
    >
      <Card>
        <PagedTable<User>
          label="Users"
          from="/v1/users"
          query={reach.query}
          columns={[
            { title: 'Email address', cell: ({ email }) => <strong>{email}</strong> },
            {
              title: 'Role',
              cell: ({ role, dealer }) => (
                <>
                  <Badge tone={role === 'operator' ? 'warn' : 'info'}>{role}</Badge> {dealer}
                </>
              ),
            },
            ...reach.columns,
            { title: 'Added', minor: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
            { cell: (user) => <Changes user={user} /> },
          ]}
          empty={
            <Empty title="No users yet" icon={UserPlus}>
              Press Invite, and they get a sign-in link by email.
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

export const views: Views = { '/users': Users };
