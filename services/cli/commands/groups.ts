import type { Command } from 'commander';
import type { GroupReport } from '../../../sdk/index.ts';
import { Api, path } from '../api.ts';
import { leaf } from '../arguments.ts';
import { type CommonOptions, count, plain, print, table } from '../output.ts';
import { addResetCommands } from './resets.ts';

export function groupTable(groups: GroupReport[]): string {
  const rows = groups.map(({ name, rating, members, lag, lagSeconds, waiting, deadLetters }) => ({
    group: name,
    rating,
    members: members.length,
    lag,
    'lag (s)': lagSeconds,
    retries: waiting,
    'dead letters': deadLetters,
  }));
  const causes = groups.flatMap(({ name, cause }) => (cause ? plain(`${name}: ${cause}`) : []));
  return [table(rows, 'No groups.'), causes.join('\n')].filter(Boolean).join('\n\n');
}

function describe(group: GroupReport): string {
  const clients = new Map(group.members.map(({ id, clientId, host }) => [id, `${clientId} on ${host}`]));
  const partitions = group.partitions.map(({ topic, partition, offset, end, lag, member }) => ({
    topic,
    partition,
    offset,
    end,
    lag,
    member: clients.get(member ?? ''),
  }));
  const gaps = group.partitions.flatMap(({ topic, partition, expired }) =>
    expired
      ? `${topic}:${partition}: retention removed ${count(expired, 'record')} before the group read them.`
      : [],
  );
  return [groupTable([group]), table(partitions, 'It has no offsets.'), gaps.join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

export function addGroupCommands(program: Command): void {
  const groups = program.command('groups').description('Watch, pause and rewind consumer groups');

  leaf(groups, 'list', "List the groups, other clients' too", 'groups list').action(
    async (options: CommonOptions) => {
      const api = await Api.find(options);
      print(options, await api.list<GroupReport>('/v1/ops/groups'), groupTable);
    },
  );

  leaf(
    groups,
    'describe <group>',
    "Show a group's members, partitions and lag",
    'groups describe history',
  ).action(async (group: string, options: CommonOptions) => {
    const api = await Api.find(options);
    print(options, await api.call<GroupReport>('GET', path`/v1/ops/groups/${group}`), describe);
  });

  for (const [verb, done, description] of [
    ['pause', 'paused', 'Drain a group and keep it stopped, through restarts too'],
    ['resume', 'resumed', 'Let a paused group go on'],
    ['delete', 'deleted', 'Delete the offsets of a group without members'],
  ] as const) {
    leaf(groups, `${verb} <group>`, description, `groups ${verb} my-report`).action(
      async (group: string, options: CommonOptions) => {
        const route = path`/v1/ops/groups/${group}`;
        const api = await Api.find(options);
        await (verb === 'delete' ? api.call('DELETE', route) : api.call('POST', `${route}/${verb}`));
        print(options, { group, [done]: true }, () => `Group ${group} is ${done}.`);
      },
    );
  }

  addResetCommands(groups);
}
