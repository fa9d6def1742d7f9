import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('milepost/package.json'));

/** A file that the package ships as it is, beside `dist`. */
export const packageFile = (path: string): string => join(root, path);
