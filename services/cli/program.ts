import { Command } from 'commander';
import { version } from './version.ts';

type Family = [summaries: Record<string, string>, load: () => Promise<(program: Command) => void>];

/** Loading all commands takes longer than starting Node, so the list in the help needs none of them. */
const FAMILIES: Family[] = [
  [
    {
      up: 'Start Kafka, MongoDB and the services on this machine',
      run: 'Run services or groups on stores that are there',
      status: 'Show the stores, topics and groups',
      wait: 'Return when the events so far are settled',
    },
    async () => (await import('./commands/instance.ts')).addInstanceCommands,
  ],
  [
    {
      doctor: 'Check the set-up, and say how to mend it',
      topics: 'Print the topics and ACLs to make beforehand',
      shard: 'Shard the large collections of a sharded MongoDB',
    },
    async () => (await import('./commands/clusters.ts')).addClusterCommands,
  ],
  [
    {
      tenants: 'Create and list tenants',
      keys: 'Create, list and revoke keys',
    },
    async () => (await import('./commands/accounts.ts')).addAccountCommands,
  ],
  [
    { link: 'Print a link into the console', users: 'Invite, list, change and remove users' },
    async () => (await import('./commands/users.ts')).addUserCommands,
  ],
  [
    {
      import: 'Import positions from a file',
      export: "Write the trucks' windows to stdout",
      rebuild: 'Restore stored data from its topic',
    },
    async () => (await import('./commands/fleet.ts')).addFleetCommands,
  ],
  [
    { backend: "Send positions to a tenant's own backend" },
    async () => (await import('./commands/backend.ts')).addBackendCommands,
  ],
  [
    { recipients: 'Import and list those who get messages' },
    async () => (await import('./commands/recipients.ts')).addRecipientCommands,
  ],
  [
    { leads: 'Find leads, follow one, and export them' },
    async () => (await import('./commands/leads.ts')).addLeadCommands,
  ],
  [
    { dealers: 'Import and list dealers, and see how their ads do', ads: 'Import and list ads' },
    async () => (await import('./commands/dealers.ts')).addDealerCommands,
  ],
  [
    { messages: 'Send messages and follow them' },
    async () => (await import('./commands/messages.ts')).addMessageCommands,
  ],
  [
    { erase: 'Erase a truck, a recipient, a buyer or a tenant', erasures: 'List the erasures' },
    async () => (await import('./commands/erase.ts')).addEraseCommands,
  ],
  [
    { groups: 'Watch, pause and rewind consumer groups' },
    async () => (await import('./commands/groups.ts')).addGroupCommands,
  ],
  [
    { dlq: 'Read, replay and discard dead letters' },
    async () => (await import('./commands/dead-letters.ts')).addDeadLetterCommands,
  ],
  [
    { tail: "Print a topic's decoded events" },
    async () => (await import('./commands/tail.ts')).addTailCommand,
  ],
  [
    { backup: 'Write an instance to one file', restore: 'Put a backup into a new folder or empty stores' },
    async () => (await import('./commands/backup.ts')).addBackupCommands,
  ],
];

/** The program, with those commands in full that the words name, or else all. The others are only listed. */
export async function programFor(words?: string[]): Promise<Command> {
  const program = new Command('milepost')
    .description('A self-hosted event platform on Kafka and MongoDB.')
    .version(version)
    .showHelpAfterError('Add --help to see the options and examples.')
    .exitOverride()
    .addHelpText(
      'after',
      '\nCommands find their instance by --data, by MILEPOST_URL and MILEPOST_KEY, or take the one that runs from this folder.',
    );
  for (const [summaries, load] of FAMILIES) {
    if (words?.some((word) => Object.hasOwn(summaries, word)) ?? true) (await load())(program);
    else for (const [name, summary] of Object.entries(summaries)) program.command(name).summary(summary);
  }
  return program;
}
