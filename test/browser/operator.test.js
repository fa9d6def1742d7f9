import { expect, inject, test } from 'vitest';
import { PermanentError } from '../../dist/sdk/index.js';
import { checkLooks, follow, openConsole, press, rowOf, sees } from '../support/browser.js';
import { attach } from '../support/instance.js';
import { numberTopic, range, workbench } from '../support/stages.js';

const instance = attach(inject('dataDir'));
const key = instance.connection.adminKey;

test('an operator finds a group in the flow, rewinds it, and undoes that', async () => {
  const { group, send, run, report } = await workbench(instance);
  const seen = [];
  await send(range(10));
  await run({ handle: ({ n }) => seen.push(n) });
  await expect.poll(report).toMatchObject({ lag: 0, stage: true });

  const page = await openConsole(instance, '/', { key });
  await sees(page, 'message-fanout');
  await checkLooks(page, 'flow');
  await page.getByRole('link', { name: group }).click();
  const dialog = page.getByRole('dialog');
  await press(page, 'Pause');
  await press(dialog, 'Pause');
  await sees(page, 'An operator has paused it.');

  await press(page, 'Reset offsets');
  await press(dialog, 'Preview');
  await sees(dialog, '10 records will be read again');
  await dialog.getByLabel('Move to').selectOption('shift');
  expect(await dialog.getByRole('button', { name: 'Move the offsets' }).count()).toBe(0);
  await dialog.getByLabel('Records in each partition').fill('-4');
  await press(dialog, 'Preview');
  await sees(dialog, '4 records will be read again');
  expect(await report()).toMatchObject({ lag: 0 });
  await checkLooks(page, 'reset');
  await press(dialog, 'Move the offsets');
  await rowOf(page, 'admin').waitFor();
  expect(await report()).toMatchObject({ lag: 4 });

  await press(page, 'Undo');
  await sees(dialog, '4 passed over');
  await press(dialog, 'Move the offsets back');
  await page.getByText('Undone', { exact: true }).waitFor();
  expect(await report()).toMatchObject({ lag: 0 });
  await checkLooks(page, 'resets');

  await press(page, 'Resume');
  await send([10]);
  await expect.poll(() => seen).toContain(10);
  expect(seen).toHaveLength(11);
  await follow(page, 'Progress');
  await page.getByText('Show as a table').first().click();
  await page.getByRole('table', { name: 'Lag over time' }).waitFor();
});

test('an operator reads a dead letter and replays it, and discards a cause', async () => {
  const { group, topic, send, run, report } = await workbench(instance);
  const seen = [];
  let broken = true;
  await send(range(3));
  await run({
    handle: ({ n }) =>
      broken ? Promise.reject(new PermanentError(n % 2 ? '<b>odd</b>' : 'even')) : seen.push(n),
  });
  await expect.poll(report).toMatchObject({ deadLetters: 3 });
  broken = false;

  const page = await openConsole(instance, '/dead-letters', { key });
  const causes = page.getByRole('table', { name: `Causes in ${group}` });
  const dialog = page.getByRole('dialog');
  await follow(causes, '<b>odd</b>');
  await sees(page, 'Show every cause');
  await checkLooks(page, 'dead-letters');
  await follow(page, `${topic.name}:0@1`);
  await sees(page, '"n": 1');
  await checkLooks(page, 'dead-letter');
  await press(page, 'Replay');
  await sees(dialog, '1 dead letter will go back');
  await press(dialog, 'Replay');
  await expect.poll(() => seen).toEqual([1]);

  await press(rowOf(causes, 'even'), 'Discard');
  await sees(dialog, '2 dead letters will be removed');
  await press(dialog, 'Discard');
  await sees(page, 'No dead letters');
  expect(seen).toEqual([1]);
});

test('a topic is browsed newest first, and a schema shows what its version added', async () => {
  const { client, topic, send } = await workbench(instance);
  await send(range(30));
  await client.declare(
    numberTopic(topic.name, { more: [{ name: 'colour', type: 'string', default: 'red' }] }),
  );

  const page = await openConsole(instance, '/topics', { key });
  await follow(page, topic.name);
  await sees(page, '0@29');
  await press(page, 'Next');
  await press(page, '0@0');
  await sees(page.getByRole('dialog'), '"n": 0');
  await page.keyboard.press('Escape');
  await expect.poll(() => page.locator(':focus').allTextContents()).toEqual(['0@0']);
  await page.getByLabel('Whole key').fill('17');
  await page.keyboard.press('Enter');
  await sees(page, '0@17');
  expect(await page.getByRole('row').count()).toBe(2);

  await page.goto(`/schemas/milepost.${topic.name}-value`);
  await sees(rowOf(page, 'colour'), 'New');
  await checkLooks(page, 'schema');
  await follow(page, 'Version 1');
  await rowOf(page, 'colour').waitFor({ state: 'detached' });
});
