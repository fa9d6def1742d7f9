#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { addAccountCommands } from './commands/accounts.ts';
import { addBackendCommands } from './commands/backend.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addClusterCommands } from './commands/clusters.ts';
import { addDeadLetterCommands } from './commands/dead-letters.ts';
import { addFleetCommands } from './commands/fleet.ts';
import { addGroupCommands } from './commands/groups.ts';
import { addInstanceCommands } from './commands/instance.ts';
import { addRecipientCommands } from './commands/recipients.ts';
import { addDealerCommands } from './commands/dealers.ts';
import { addEraseCommands } from './commands/erase.ts';
import { addLeadCommands } from './commands/leads.ts';
import { addMessageCommands } from './commands/messages.ts';
import { addTailCommand } from './commands/tail.ts';
import { addUserCommands } from './commands/users.ts';
import { UsageError } from './usage.ts';
import { version } from './version.ts';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

const program = new Command('milepost')
  .description('A self-hosted event platform on Kafka and MongoDB.')
  .version(version)
  .showHelpAfterError('Add --help to see the options and examples.')
  .exitOverride()
  .addHelpText(
    'after',
    '\nCommands find their instance by --data, by MILEPOST_URL and MILEPOST_KEY, or take the one that runs from this folder.',
  );

// Each command loads what it needs when it runs, so that the others start at once.
for (const add of [
  addInstanceCommands,
  addClusterCommands,
  addAccountCommands,
  addUserCommands,
  addFleetCommands,
  addBackendCommands,
  addRecipientCommands,
  addLeadCommands,
  addDealerCommands,
  addMessageCommands,
  addEraseCommands,
  addGroupCommands,
  addDeadLetterCommands,
  addTailCommand,
  addBackupCommands,
]) {
  add(program);
}

/** The options that all commands share may also stand before the command's name. */
function sharedOptionsLast(words: string[]): string[] {
  const taken = words[0] === '--json' || words[0]?.startsWith('--data=') ? 1 : words[0] === '--data' ? 2 : 0;
  return taken === 0 ? words : [...sharedOptionsLast(words.slice(taken)), ...words.slice(0, taken)];
}

try {
  await program.parseAsync(sharedOptionsLast(process.argv.slice(2)), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(`milepost: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
