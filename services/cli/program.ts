import { Command } from 'commander';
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
import { version } from './version.ts';

export const program = new Command('milepost')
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
