// Runs a page's examples as a reader would: from top to bottom, in one folder, and as one tenant.
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { scratchFolder, uniqueName } from '../instance.js';
import { startPartner } from '../partner.js';
import { MILEPOST, ROOT } from '../processes.js';

/** What cannot run against a test's instance. The commands, flags and settings in these are still checked. */
const NOT_RUN = {
  'installs, builds or tests': /\bnpm |\bnpx (?!milepost)/,
  'needs Docker': /^docker /m,
  "needs an outside cluster, or Kafka's own tools": /KAFKA_BROKERS=|--bootstrap-server/,
  'runs in a browser or in a browser test': /pushManager|openConsole/,
};

/** These go on until the reader presses Ctrl-C, which the test does once it has seen the shown output. */
const ENDLESS = /milepost (up|run)\b|--follow|--no-buffer|\.run\(/;

// After this long an example is ended, and its test fails with what it has printed.
const PATIENCE_MS = 100_000;

/** What the manual tells a reader to copy from an example's output. */
const COPIED = {
  KEY: /^Tenant: .*\nKey: +(\S+)/m,
  KEY_ID: /^Id: +(\S+)/m,
  USER_ID: /\b(user_\w+)/,
  SOURCE_URL: /"url":"([^"]+\/lead-sources\/[^"]+)"/,
  ID: /\b(locations:\d+:\d+:\w+)/,
};

// A question is answered with yes, and an HTTP error fails the example.
const SHELL = `set -euo pipefail
exec 2>&1
milepost() { "${process.execPath}" "${MILEPOST}" "$@" <<<yes; }
npx() { "$@"; }
curl() { command curl --disable --silent --show-error --fail-with-body --write-out '\\n' "$@"; }
`;

// No proxy, store or provider of the developer's may reach an example.
const INHERITED = ['PATH', 'HOME', 'TMPDIR', 'XDG_CACHE_HOME', 'JAVA_HOME', 'JAVA_TOOL_OPTIONS'];

/** A page's examples that can run, each with the output that the page shows for it. */
export const examplesOf = ({ blocks }) =>
  blocks
    .map((block, index) => ({ ...block, shown: blocks[index + 1]?.mark === 'output' && blocks[index + 1] }))
    .filter(({ language }) => language === 'sh' || language === 'js')
    .filter(({ text }) => !Object.values(NOT_RUN).some((pattern) => pattern.test(text)));

/** Points an example at the test's own tenant, servers and folders, and refuses one that would reach any other. */
export function redirect(text, { url, outside, tenant, dataDir }) {
  const redirected = text
    .replaceAll('http://127.0.0.1:8080', url)
    .replace(/https:\/\/[\w-]+\.example\.com/g, outside)
    .replace(/\bacme\b/g, tenant)
    .replaceAll('/srv/milepost', dataDir)
    .replaceAll('/srv/', './')
    .replaceAll('milepost up', 'milepost up --port 0');
  const addresses =
    redirected.match(/\w+:\/\/[^/\s"']+|(?<![@\w.-])([\w-]+\.)*example\.com|localhost/g) ?? [];
  const foreign = addresses.find((address) => address !== url && address !== outside);
  if (foreign) throw new Error(`This example would reach ${foreign}:\n${text}`);
  return redirected;
}

const squeezed = (text) => text.replace(/[ \t]+/g, ' ');

/** The shown lines in their order, with anything between them and in place of each `…`. */
function patternOf({ text }) {
  const literal = squeezed(text).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(literal.replace(/ ?… ?/g, '.*').replaceAll('\n', '[^]*'));
}

function expectShown(shown, { all, stdout }) {
  if (shown.language !== 'json') return expect(squeezed(all)).toMatch(patternOf(shown));
  const expected = JSON.parse(shown.text, (_key, value) => (value === '…' ? expect.anything() : value));
  expect(JSON.parse(stdout.trim().split('\n').at(-1))).toEqual(expected);
}

async function run({ language, text, shown }, options) {
  const endless = ENDLESS.test(text);
  if (endless && !shown) throw new Error(`An example that does not end must show its output:\n${text}`);
  const [program, ...words] =
    language === 'sh' ? ['bash', '-c', SHELL + text] : [process.execPath, '--input-type=module', '-e', text];
  const child = execa(program, words, {
    ...options,
    extendEnv: false,
    all: true,
    reject: false,
    detached: true,
  });

  // As Ctrl-C does, to all the processes of the example.
  let running = true;
  const interrupt = () => {
    if (running) process.kill(-child.pid, 'SIGINT');
    running = false;
  };
  child.once('exit', () => (running = false));
  const patience = setTimeout(interrupt, PATIENCE_MS);
  onTestFinished(interrupt);
  let seen = '';
  if (endless) child.all.on('data', (data) => patternOf(shown).test(squeezed((seen += data))) && interrupt());

  const result = await child;
  clearTimeout(patience);
  if (!endless) expect(result.exitCode, `${text}\n\n${result.all}`).toBe(0);
  if (shown) expectShown(shown, result);
  return result.all;
}

/** `given` are functions that fill the tenant with what the page takes for granted. */
export async function runExamples(page, instance, given = []) {
  const examples = examplesOf(page);
  const says = (words) => examples.some(({ text }) => text.includes(words));
  expect(examples).not.toEqual([]);

  const [cwd, partner] = await Promise.all([scratchFolder(), startPartner()]);
  onTestFinished(() => (partner.stop(), rm(cwd, { recursive: true, force: true })));
  await mkdir(join(cwd, 'node_modules'));
  await symlink(ROOT, join(cwd, 'node_modules/milepost'));
  for (const name of ['node_modules/kafkajs', 'node_modules/@kafkajs'])
    await symlink(join(ROOT, name), join(cwd, name));
  if (says('.milepost')) await symlink(instance.dataDir, join(cwd, '.milepost'));
  for (const { language, mark, text } of page.blocks)
    if (language === 'csv') await writeFile(join(cwd, mark), `${text}\n`);

  const name = uniqueName('acme');
  const tenant = says('tenants create acme') ? {} : await instance.tenant({ name });
  for (const fill of given) await fill(tenant, instance);

  const { url, dataDir, connection } = instance;
  const env = {
    ...Object.fromEntries(INHERITED.map((variable) => [variable, process.env[variable]])),
    ...{ MILEPOST_URL: url, MILEPOST_KEY: connection.adminKey },
    ...{ URL: url, KEY: tenant.key, TENANT_ID: tenant.id },
  };
  const own = { url, dataDir, tenant: name, outside: new URL(partner.url).origin };
  // A backend must not go on calling a port that another test may get next.
  onTestFinished(() => instance.admin.delete(`/v1/backend?tenant=${name}`));
  for (const example of examples) {
    const output = await run({ ...example, text: redirect(example.text, own) }, { cwd, env });
    for (const [variable, pattern] of Object.entries(COPIED))
      env[variable] = pattern.exec(output)?.[1] ?? env[variable];
  }
}
