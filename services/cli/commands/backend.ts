import { type Command, InvalidArgumentError } from 'commander';
import type { BackendStatus } from '../../fleet/backend/status.ts';
import { Api } from '../api.ts';
import { integer, tenantLeaf } from '../arguments.ts';
import { count, number, plain, print, type TenantOptions } from '../output.ts';

type Headers = Record<string, string>;
type Settings = { header?: Headers; interval?: number; batchSize?: number; timeout?: number };

function header(text: string, earlier: Headers = {}): Headers {
  const [, name, value] = /^([^:]+):(.*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('It must be "Name: value".');
  return { ...earlier, [name.trim()]: value!.trim() };
}

function describe(status: BackendStatus & { secret?: string }): string {
  const { url, state, backlog, ageSeconds, sent, dropped, lastError: error, secret } = status;
  const lines = {
    Backend: `${url}, every ${count(status.intervalSeconds, 'second')}`,
    State: `${state}; next sync at ${status.nextSyncAt}`,
    Backlog: count(backlog, 'slot') + (backlog > 0 ? `, the oldest for ${number(ageSeconds)} s` : ''),
    Sent: count(sent, 'slot') + (status.lastConfirmedAt ? `, last at ${status.lastConfirmedAt}` : ''),
    Dropped: dropped > 0 && `${count(dropped, 'slot')} left the window unsent`,
    'Last error': error && [error.at, error.status, error.message].filter(Boolean).join(' '),
    Secret: secret,
  };
  return Object.entries(lines)
    .flatMap(([label, text]) => (text ? label.padEnd(12) + plain(text) : []))
    .join('\n');
}

async function call<Answer>(
  options: TenantOptions,
  method: string,
  path = '',
  body?: object,
): Promise<Answer> {
  const api = await Api.find(options);
  return api.call(method, `/v1/backend${path}`, { query: { tenant: options.tenant }, body });
}

export function addBackendCommands(program: Command): void {
  const parent = program.command('backend').description("Send positions in bulk to a tenant's own backend");
  const command = (usage: string, description: string, example = usage): Command =>
    tenantLeaf(parent, usage, description, `backend ${example} --tenant acme`);

  command(
    'set <url>',
    'Set the backend; options that are left out go back to their defaults',
    'set https://api.example.com/locations --header "Authorization: Bearer TOKEN"',
  )
    .option('--header <header>', 'sent along, as "Name: value"; may be repeated', header)
    .option('--interval <seconds>', 'between runs; default: 300', integer(1))
    .option('--batch-size <slots>', 'the most in a request; default: 5000', integer(1))
    .option('--timeout <seconds>', 'for a request; default: 30', integer(1))
    .action(async (url: string, options: TenantOptions & Settings) => {
      const { header: headers, interval: intervalSeconds, batchSize, timeout: timeoutSeconds } = options;
      const body = { url, headers, intervalSeconds, batchSize, timeoutSeconds };
      print(options, await call<BackendStatus>(options, 'PUT', '', body), describe);
    });

  for (const [name, description, method, path] of [
    ['status', 'Show the backlog and the last error', 'GET', ''],
    ['sync', 'Send what is pending now', 'POST', '/sync'],
    ['resend', 'Send every slot of the windows again', 'POST', '/resend'],
  ] as const) {
    command(name, description).action(async (options: TenantOptions) =>
      print(options, await call<BackendStatus>(options, method, path), describe),
    );
  }

  command('delete', 'Stop the sync, and drop what is pending').action(async (options: TenantOptions) => {
    await call(options, 'DELETE');
    print(options, { deleted: true }, () => 'Deleted the backend.');
  });
}
