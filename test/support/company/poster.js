import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';

const CONNECTIONS = 512;
const ANSWER_WITHIN_MS = 8000;
const REST_MS = 200;
const PATIENCE_MS = 300_000;

/** Posts as a producer behind a load balancer does: to one API after another, until it gets its 202. */
export function poster(urls) {
  const pools = urls.map(
    (url) => new Pool(url, { connections: CONNECTIONS, headersTimeout: ANSWER_WITHIN_MS }),
  );
  const refused = { 503: 0, unanswered: 0 };
  let turn = 0;

  async function once(pool, request) {
    const { statusCode, body } = await pool.request(request);
    return { status: statusCode, text: await body.text() };
  }

  async function post(path, body, headers) {
    let next = turn++;
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(REST_MS)) {
      const answer = await once(pools[next++ % pools.length], { method: 'POST', path, body, headers }).catch(
        () => {},
      );
      if (answer?.status === 202) return JSON.parse(answer.text);
      if (answer && answer.status !== 503) throw new Error(`${path} got ${answer.status}: ${answer.text}`);
      refused[answer?.status ?? 'unanswered']++;
    }
    throw new Error(`${path} was not acknowledged.`);
  }
  return { post, refused, close: () => Promise.all(pools.map((pool) => pool.destroy())) };
}
