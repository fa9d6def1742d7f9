import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { milepost } from '../../support/processes.js';

async function instanceThat(answers) {
  const server = createServer(answers).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { env: { MILEPOST_URL: `http://127.0.0.1:${server.address().port}`, MILEPOST_KEY: 'key' } };
}

test.each(['destroy', 'resetAndDestroy'])('an answer that is cut off (%s) fails in one line', async (cut) => {
  let socket;
  const options = await instanceThat((request, response) => {
    socket = request.socket;
    response.write('truck,at,lat,lon\n');
  });
  const command = milepost(['export'], options);
  await once(command.stdout, 'data');
  socket[cut]();
  expect(await command).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^milepost: The connection .* broke before the answer was whole.*$/),
  });
});

test("control characters in a problem's detail do not reach the terminal", async () => {
  const options = await instanceThat((_request, response) => {
    response.writeHead(409, { 'content-type': 'application/problem+json' });
    response.end(JSON.stringify({ detail: 'Stuck on \x1b[2Jvan-7' }));
  });
  expect((await milepost(['wait'], options)).stderr).toBe('milepost: Stuck on \\u001b[2Jvan-7');
});
