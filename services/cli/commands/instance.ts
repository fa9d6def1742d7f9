import type { Command } from 'commander';
import type { GroupReport, Settled, TopicReport } from '../../../sdk/index.ts';
import type { StoreHealth } from '../../ops/health.ts';
import { Api } from '../api.ts';
import { integer, leaf, seconds } from '../arguments.ts';
import { type CommonOptions, count, print, table } from '../output.ts';
import type { ServeOptions } from '../serve.ts';
import type { UpOptions } from '../up.ts';
import { groupTable } from './groups.ts';

interface Status {
  ok: boolean;
  stores: Record<string, StoreHealth>;
  topics: TopicReport[];
  groups: GroupReport[];
}

const listening = (command: Command, ports: string): Command =>
  command
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', ports, integer(0, 65_535));

export function addInstanceCommands(program: Command): void {
  listening(
    leaf(
      program,
      'up',
      'Start Kafka, MongoDB and the services on this machine',
      'up --demo',
      'up --data /srv/milepost --port 9000',
    ),
    'default: 8080, or a free one',
  )
    .option('--demo', 'add simulated traffic, in a data folder of its own')
    .option('--run <names...>', 'the processes to run, as for "run"', ['api', 'workers'])
    .action(async (options: UpOptions) => (await import('../up.ts')).up(options));

  listening(
    leaf(
      program,
      'run <names...>',
      'Run services or groups as supervised processes: api, workers, a job or a group',
      'run api history=2',
      'run history --data .milepost',
    ),
    'default: 8080 with api; without it, a port serves health and metrics',
  ).action(async (names: string[], options: ServeOptions) =>
    (await import('../serve.ts')).run(names, options),
  );

  leaf(
    program,
    'status',
    'Show the stores, topics and groups, with the cause of each stall',
    'status',
  ).action(async (options: CommonOptions) => {
    const api = await Api.find(options);
    print(options, await api.call<Status>('GET', '/v1/ops/status'), ({ ok, stores, topics, groups }) =>
      [
        `Milepost at ${api.target.url} ${ok ? 'is well' : 'needs attention'}.`,
        table(
          Object.entries(stores).map(([store, health]) => ({
            store,
            state: health.ok ? 'up' : `down: ${health.detail}`,
          })),
        ),
        table(topics.map(({ name, partitions, records }) => ({ topic: name, partitions, records }))),
        groupTable(groups),
      ].join('\n\n'),
    );
  });

  leaf(
    program,
    'wait',
    'Return when the events accepted so far, and those that follow from them, are settled',
    'wait --timeout 60',
  )
    .option('--timeout <seconds>', 'fail after this long', seconds, 300)
    .action(async (options: CommonOptions & { timeout: number }) => {
      const api = await Api.find(options);
      const settled = await api.call<Settled>('POST', '/v1/ops/wait', {
        body: { timeoutSeconds: options.timeout },
      });
      print(options, settled, ({ groups }) =>
        [
          'Settled.',
          ...groups.map(
            ({ name, waiting, deadLetters }) =>
              `${name}: ${count(waiting, 'waiting retry', 'waiting retries')}, ${count(deadLetters, 'dead letter')}`,
          ),
        ].join('\n'),
      );
    });
}
