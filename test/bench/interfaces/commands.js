import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { idOf, RARE, times } from '../../support/grown-tenant.js';
import { scratchFolder } from '../../support/instance.js';
import { milepost } from '../../support/processes.js';
import { DEAD_GROUP, HOT_TRUCK } from './fill.js';
import { longFile } from './long-file.js';
import { spareGroup } from './spare-group.js';

/** Every command that works on a running instance, once, from the start of its process to the end. */
export async function timeCommands(site) {
  const folder = await scratchFolder();
  await runAll(site, folder).finally(() => rm(folder, { recursive: true }));
}

async function runAll({ instance, tenant, size, url, time }, folder) {
  const { ids } = tenant;
  const own = ['--tenant', tenant.id];
  async function run(command, ...args) {
    const words = [...command.split(',')[0].split(' '), ...args, '--data', instance.dataDir];
    const { stdout } = await time(`milepost ${command}`, () => milepost(words, { reject: true }));
    return args.includes('--json') ? JSON.parse(stdout) : stdout;
  }
  async function file(name, content) {
    await writeFile(join(folder, name), content);
    return join(folder, name);
  }
  const table = (header, row) => `${header}\n${times(size / 10, (number) => `${row(number)}\n`).join('')}`;

  for (const command of ['status', 'doctor', 'topics', 'link', 'tenants list', 'groups list'])
    await run(command);
  for (const kind of ['keys', 'users', 'recipients', 'leads', 'dealers', 'ads', 'messages'])
    await run(`${kind} list`, ...own);

  await run('tenants create', 'by-command');
  await run('keys revoke', (await run('keys create', ...own, '--json')).id);
  const user = await run('users invite', 'invited@example.com', '--role', 'viewer', ...own, '--json');
  await run('users change', user.id, '--role', 'manager');
  await run('users remove', user.id);

  await run('export', ...own);
  await run('export, the hot truck', ...own, '--truck', HOT_TRUCK, '--format', 'gpx');
  await run('import', await file('positions.csv', longFile(size, 'imported')), ...own);
  await run('wait, after the import');
  await run('rebuild history', '--tenant', tenant.neighbour.id);
  await run('backend status', ...own);
  const neighbours = ['--tenant', tenant.neighbour.id];
  await run('backend set', url, ...neighbours);
  for (const verb of ['sync', 'resend', 'delete']) await run(`backend ${verb}`, ...neighbours);

  const people = table('id,name', (number) => `${idOf('driver', number)},Renamed ${number}`);
  await run('recipients import', await file('recipients.csv', people), ...own);
  const dealers = table('id,name', (number) => `${idOf('dealer', number)},Renamed ${number}`);
  await run('dealers import', await file('dealers.csv', dealers), ...own);
  const ads = table('id,dealer,title', (number) => `new-${number},${idOf('dealer', number)},Estate`);
  await run('ads import', await file('ads.csv', ads), ...own);
  await run('dealers stats', ids.dealers, ...own);
  await run('leads show', ids.leads, ...own);
  await run('leads export', ...own);

  const words = ['--subject', 'Gate', '--text', 'Closed', '--channels', 'inbox'];
  const message = await run('messages send', '--tag', RARE, ...words, ...own, '--json');
  await run('messages show', ids.messages, ...own);
  await instance.settled();
  for (const verb of ['resend', 'cancel']) await run(`messages ${verb}`, message.id, ...own);

  for (const verb of ['describe', 'pause', 'resume']) await run(`groups ${verb}`, 'sms');
  await run('groups reset', 'sms', '--to-current', '--execute');
  await run('groups undo', 'sms', '--execute');
  await run('groups resets', 'sms');
  await run('groups delete', await spareGroup(instance, 'by-command'));
  await run('tail', 'locations', '--last', '10');

  await run('dlq list', DEAD_GROUP);
  await run('dlq show', DEAD_GROUP, ids['dead-letters']);
  await run('dlq discard', DEAD_GROUP, ids['dead-letters']);
  await run('dlq replay, all', DEAD_GROUP, '--all');
  await run('wait, after the replay');

  await run('erase', 'truck', idOf('truck', 0), '--yes', ...own);
  await run('erasures', ...own);

  const backup = join(folder, 'backup.gz');
  await run('backup', backup);
  const restored = join(folder, 'restored');
  await time('milepost restore', () => milepost(['restore', backup, '--data', restored], { reject: true }));
  const running = await time('milepost run', () => instance.run(['inbox']));
  await running.stop();
}
