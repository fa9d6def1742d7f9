import { Console } from 'node:console';

/** Shows figures as they come, also of a test that passes. */
export const print = new Console(process.stderr);
