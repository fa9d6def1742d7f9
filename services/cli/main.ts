#!/usr/bin/env node
import { CommanderError } from 'commander';
import { programFor } from './program.ts';
import { UsageError } from './usage.ts';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

/** The options that all commands share may also stand before the command's name. */
function sharedOptionsLast(words: string[]): string[] {
  const taken = words[0] === '--json' || words[0]?.startsWith('--data=') ? 1 : words[0] === '--data' ? 2 : 0;
  return taken === 0 ? words : [...sharedOptionsLast(words.slice(taken)), ...words.slice(0, taken)];
}

try {
  const words = sharedOptionsLast(process.argv.slice(2));
  await (await programFor(words)).parseAsync(words, { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(`milepost: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
