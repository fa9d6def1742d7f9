import { createRequire } from 'node:module';

export const { version } = createRequire(import.meta.url)('milepost/package.json') as { version: string };
