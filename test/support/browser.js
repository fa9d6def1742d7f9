import { join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, expect, inject, onTestFinished } from 'vitest';

const WIDE = { width: 1360, height: 860 };
const NARROW = { width: 390, height: 800 };
const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-sync'];
const PATIENCE_MS = 30_000;

let launched;
afterAll(async () => {
  await (await launched)?.close();
  launched = undefined;
});

/** Waits until nothing is loading, and fails on serious axe findings or a page that is wider than the screen. */
export async function checkView(page) {
  await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.loading'));
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ resultTypes: ['violations'], iframes: false }),
  );
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}: ${failureSummary}`));
  expect(serious, page.url()).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow, `${page.url()} is wider than the screen`).toBeLessThanOrEqual(0);
}

/** Checks the view wide and light, then narrow and dark. With SCREENSHOTS=FOLDER it keeps pictures of all four. */
export async function checkLooks(page, name) {
  const folder = process.env.SCREENSHOTS;
  const looks = [
    ['narrow', 'dark'],
    ...(folder
      ? [
          ['narrow', 'light'],
          ['wide', 'dark'],
        ]
      : []),
    ['wide', 'light'],
  ];
  for (const [width, colorScheme] of looks) {
    await page.setViewportSize(width === 'wide' ? WIDE : NARROW);
    await page.emulateMedia({ colorScheme });
    await checkView(page);
    if (folder) await page.screenshot({ path: join(folder, `${name}-${width}-${colorScheme}.png`) });
  }
}

/**
 * Opens the console for one test, signed in with `key` if there is one: the admin key gives an operator, a
 * tenant's key a manager, a read key a viewer, and a read key for one dealer that dealer.
 * The test fails on console errors, policy violations, requests to other hosts, and serious axe findings in
 * the view where it ends. `refusals` are the statuses that it brings about on purpose; `origins` its stand-ins;
 * `blocked` matches what the browser logs when it stops something, as the test means it to.
 */
export async function openConsole(
  { url },
  path,
  { key, refusals = [], origins = [], blocked, ...options } = {},
) {
  launched ??= chromium.launch({ executablePath: inject('chromium'), args: FLAGS });
  const context = await (
    await launched
  ).newContext({ baseURL: url, viewport: WIDE, timezoneId: 'UTC', ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  // Chromium logs each violation of the content security policy, and each refused request, as an error.
  context.on('console', (message) => {
    const status = /^Failed to load resource: .* status of (\d+)/.exec(message.text())?.[1];
    if (message.type() === 'error' && !refusals.includes(Number(status)) && !blocked?.test(message.text()))
      faults.push(`${message.text()} (${message.location().url})`);
  });
  context.on('weberror', (thrown) => faults.push(thrown.error().stack));
  context.on('request', (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith('http') && ![url, ...origins].includes(origin))
      faults.push(`It asked ${origin}.`);
  });

  const page = await context.newPage();
  onTestFinished(async ({ task }) => {
    try {
      expect(faults).toEqual([]);
      if (task.result?.state !== 'fail') await checkView(page);
    } finally {
      await context.close();
    }
  });

  await page.goto(path);
  if (key) await signInWithKey(page, key);
  return page;
}

export async function signInWithKey(page, key) {
  await press(page, 'Use a key instead');
  await page.getByLabel('Key', { exact: true }).fill(key);
  await press(page, 'Sign in');
  await page.locator('.shell').waitFor();
}

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
export const follow = (within, name) => within.getByRole('link', { name, exact: true }).click();
export const sees = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor();
export const rowOf = (within, text) => within.getByRole('row').filter({ hasText: text });
