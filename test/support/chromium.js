import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import which from 'which';
import { installOnce } from '../../infra/cache.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

const isDebian = () =>
  existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));

/** conda-forge has no Chromium, so it comes from Debian on Debian, and from Playwright elsewhere. */
export async function fetchChromium() {
  if (!isDebian()) {
    await execa('playwright-core', ['install', '--no-shell', 'chromium'], {
      preferLocal: true,
      stdio: 'inherit',
    });
    return chromium.executablePath();
  }
  const folder = await installOnce({
    name: 'chromium',
    title: 'Chromium from Debian',
    report: console.error,
    command: async (target) => ({
      file: 'sh',
      args: [join(import.meta.dirname, 'unpack-chromium.sh'), target],
    }),
  });
  return join(folder, 'chromium');
}

async function findChromium() {
  const given =
    process.env.CHROMIUM_PATH || NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return (
    given ??
    fetchChromium().catch((error) => {
      throw new Error(
        `The browser tests need Chromium: put it on PATH, or set CHROMIUM_PATH. ${error.message}`,
      );
    })
  );
}

export default async function setup({ provide }) {
  provide('chromium', await findChromium());
}
