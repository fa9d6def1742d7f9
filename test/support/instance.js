import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launch, milepost, MILEPOST, pidOf } from './processes.js';

export const uniqueName = (kind) => `${kind}-${randomUUID().slice(0, 8)}`;
export const scratchFolder = () => mkdtemp(join(tmpdir(), 'milepost-test-'));

/** Calls the HTTP API with a key. Gives `{ status, headers, body }`, the body parsed if it is JSON. */
export function apiOf(url, key, commonHeaders) {
  async function call(method, path, body, headers) {
    const response = await fetch(url + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...commonHeaders, ...headers },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      redirect: 'manual',
    });
    const text = await response.text();
    const isJson = /[/+]json/.test(response.headers.get('content-type'));
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }
  const api = Object.fromEntries(
    ['get', 'post', 'put', 'patch', 'delete'].map((name) => [
      name,
      (...args) => call(name.toUpperCase(), ...args),
    ]),
  );
  /** Every item of a list. */
  api.all = async (path) => {
    const items = [];
    for (let cursor = ''; cursor !== null;) {
      const { status, body } = await api.get(
        `${path}${path.includes('?') ? '&' : '?'}limit=1000${cursor && `&cursor=${cursor}`}`,
      );
      if (status !== 200) throw new Error(`GET ${path}: ${status} ${body.detail}`);
      items.push(...body.items);
      cursor = body.next;
    }
    return items;
  };
  return api;
}

/** The ways into the instance that runs in a data folder. */
export function attach(dataDir) {
  const connection = JSON.parse(readFileSync(join(dataDir, 'connection.json'), 'utf8'));
  const admin = apiOf(connection.url, connection.adminKey);
  const cli = (...args) => milepost([...args, '--data', dataDir]);

  return {
    dataDir,
    connection,
    url: connection.url,
    admin,
    cli,
    /** A command's JSON result; it must succeed. */
    async json(...args) {
      const { exitCode, stdout, stderr } = await cli(...args, '--json');
      if (exitCode !== 0) throw new Error(`milepost ${args.join(' ')} exited with ${exitCode}: ${stderr}`);
      return JSON.parse(stdout);
    },
    async tenant(fields) {
      const { body } = await admin.post('/v1/tenants', { name: uniqueName('tenant'), ...fields });
      return { ...body, api: apiOf(connection.url, body.key) };
    },
    async settled(timeoutSeconds = 100) {
      const { status, body } = await admin.post('/v1/ops/wait', { timeoutSeconds });
      if (status !== 200) throw new Error(body.detail);
      return body;
    },
    /** More processes on the same stores. */
    run: (names, env) => launch([MILEPOST, 'run', ...names, '--data', dataDir], /is running/, { env }),
    pidOf: (server) => pidOf(dataDir, server),
  };
}

/** Runs `milepost up` on real Kafka and MongoDB. */
export async function startInstance({ dataDir, args = [], env, cwd } = {}) {
  dataDir ??= await scratchFolder();
  const port = args.includes('--port') ? [] : ['--port', '0'];
  const up = await launch([MILEPOST, 'up', '--data', dataDir, ...port, ...args], /Milepost is ready at/, {
    env,
    cwd,
  });
  return {
    ...attach(dataDir),
    up,
    async remove() {
      await up.stop();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}
