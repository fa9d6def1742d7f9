import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../infra/programs.ts';

const SCRIPT = `
local requests, sent = {}, 0
function init(args)
  for line in io.lines(args[1]) do
    local method, path, body = line:match("(%S+) (%S+) ?(.*)")
    requests[#requests + 1] = wrk.format(method, path, nil, body ~= "" and body or nil)
  end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function done(summary)
  local e = summary.errors
  print(string.format('{"requests":%d,"seconds":%f,"errors":%d}',
    summary.requests, summary.duration / 1e6, e.connect + e.read + e.write + e.status + e.timeout))
end`;

/** Sends requests in turn with wrk, which takes far less of the machine than a client in Node would. */
export async function load({ url, key, requests, seconds, connections = 256, workDir }) {
  const wrk = await findProgram('wrk', 'wrk', console.error);
  const [script, list] = ['load.lua', 'requests.txt'].map((name) => join(workDir, name));
  await writeFile(script, SCRIPT);
  await writeFile(
    list,
    requests.map(([method, path, body]) => `${method} ${path} ${JSON.stringify(body) ?? ''}`).join('\n'),
  );
  const headers = ['-H', `Authorization: Bearer ${key}`, '-H', 'Content-Type: application/json'];
  const { stdout } = await execa(wrk, [
    '-t1',
    `-c${connections}`,
    `-d${seconds}s`,
    '--timeout',
    '30s',
    ...headers,
    '-s',
    script,
    url,
    '--',
    list,
  ]);
  const result = JSON.parse(stdout.split('\n').at(-1));
  assert.equal(result.errors, 0);
  return { requests: result.requests, rate: result.requests / result.seconds };
}
