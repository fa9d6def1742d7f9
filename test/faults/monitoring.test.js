import { readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort } from '../../infra/ports.ts';
import { findProgram } from '../../infra/programs.ts';
import { apiOf, scratchFolder, startInstance } from '../support/instance.js';
import { ROOT } from '../support/processes.js';
import { workbench } from '../support/stages.js';

const instance = await startInstance();
afterAll(() => instance.remove());
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const dashboard = JSON.parse(read('infra/monitoring/dashboard.json'));
let prometheus;

async function ask(path) {
  const { body } = await prometheus.get(`/api/v1/${path}`);
  if (body.status !== 'success') throw new Error(`${decodeURIComponent(path)}: ${body.error ?? body}`);
  return body.data;
}
const query = async (expression) => (await ask(`query?query=${encodeURIComponent(expression)}`)).result;
const rules = async () => (await ask('rules')).groups.flatMap((group) => group.rules);

// A real Prometheus, which does not start on rules that it cannot parse.
beforeAll(async () => {
  const program = await findProgram('prometheus', 'prometheus', () => {});
  const cwd = await scratchFolder();
  const config = {
    global: { scrape_interval: '3s', evaluation_interval: '1s' },
    rule_files: [join(ROOT, 'infra/monitoring/alerts.yml')],
    scrape_configs: [{ job_name: 'milepost', static_configs: [{ targets: [new URL(instance.url).host] }] }],
  };
  writeFileSync(join(cwd, 'prometheus.yml'), JSON.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    '--config.file=prometheus.yml',
    '--storage.tsdb.path=data',
    `--web.listen-address=${address}`,
  ];
  const server = execa(program, flags, { cwd, reject: false });
  prometheus = apiOf(`http://${address}`);
  return async () => {
    server.kill('SIGKILL');
    await server;
    await rm(cwd, { recursive: true });
  };
});

test('a stage without a member shows its lag and dead letters, and raises their alerts', async () => {
  const { run, send, group, report } = await workbench(instance);
  const stage = await run({ attempts: 1, handle: () => Promise.reject(new Error('no')) });
  await send([1]);
  await expect.poll(report).toMatchObject({ lag: 0, deadLetters: 1 });
  await stage.stop();
  await send([2, 3, 4]);

  const figures = async () =>
    Object.fromEntries(
      (await query(`{__name__=~"milepost_group_.*", group="${group}"}`)).map(({ metric, value }) => [
        metric.rating ?? metric.__name__.replace('milepost_group_', ''),
        Number(value[1]),
      ]),
    );
  await expect
    .poll(figures, { interval: 500 })
    .toMatchObject({ lag: 3, members: 0, dead_letters: 1, waiting: 0, STOP: 1 });
  const raised = async () =>
    (await query(`ALERTS{group="${group}"}`)).map(({ metric }) => metric.alertname).sort();
  await expect.poll(raised, { interval: 500 }).toEqual(['MilepostDeadLetters', 'MilepostGroupStopped']);
  expect(await query('milepost_store_up == 1')).toHaveLength(2);
});

test('every metric and label that a rule or a panel names exists', async () => {
  const { api } = await instance.tenant();
  await api.post('/v1/locations', { truck: '007', lat: 52, lon: 5 });
  await expect
    .poll(() => query('milepost_stage_handler_seconds_count > 0'), { interval: 500 })
    .not.toEqual([]);

  const uses = [
    ...(await rules()).map(({ query, annotations }) => [query, annotations.summary]),
    ...dashboard.panels.flatMap(({ targets }) =>
      targets.map(({ expr, legendFormat }) => [expr, legendFormat]),
    ),
    [dashboard.templating.list[1].query.replace(/label_values\((\w+), (\w+)\)/, 'count by ($2) ($1)')],
  ];
  const all = (text = '', pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
  for (const [template, text] of uses) {
    const expression = template.replaceAll('$__rate_interval', '1m').replaceAll('$group', '.*');
    await query(expression);
    const grouped = all(expression, /by ?\((.*?)\)/g).flatMap((list) => list.split(/, ?/));
    const shown = all(text, /(?:\$labels\.|\{\{)(\w+)/g);
    // Each word that is no function, operator, label or range is a metric.
    const selectors = [
      ...expression
        .replace(/\[.*?\]|by ?\(.*?\)|\b(or|unless)\b/g, ' ')
        .matchAll(/\b([a-z]\w*)\b(?! *\()(\{.*?\})?/g),
    ];
    expect(selectors, expression).not.toEqual([]);
    for (const [, name, matchers] of selectors) {
      const [series] = await query(name);
      expect(Object.keys(series?.metric ?? {}), `${name} in ${expression}`).toEqual(
        expect.arrayContaining(['__name__', ...grouped, ...shown, ...all(matchers, /(\w+)[=!][=~]?"/g)]),
      );
    }
  }
});

test('each alert has a runbook, and each runbook an alert', async () => {
  await expect.poll(rules).not.toEqual([]);
  const headings = [...read('docs/runbooks.md').matchAll(/^## (\w+)$/gm)].map((match) => match[1]);
  expect((await rules()).map(({ name, annotations }) => [name, annotations.runbook])).toEqual(
    headings.map((name) => [name, `docs/runbooks.md#${name.toLowerCase()}`]),
  );
});
