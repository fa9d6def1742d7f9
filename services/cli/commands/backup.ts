import type { Command } from 'commander';
import { integer, leaf } from '../arguments.ts';
import type { BackupOptions } from '../backup/backup.ts';
import type { RestoreOptions } from '../backup/restore.ts';

export function addBackupCommands(program: Command): void {
  leaf(
    program,
    'backup <file>',
    'Write the data, the unsettled events and the keys to one file, while the instance runs or is stopped',
    'backup monday.gz',
    'backup monday.gz --data /srv/milepost --all-events',
  )
    .option('--all-events', 'keep settled events too, for rewinding groups after a restore')
    .option(
      '--snapshot-minutes <minutes>',
      'let reading MongoDB take this long (usually 5)',
      integer(1, 1440),
    )
    .action(async (file: string, options: BackupOptions) =>
      (await import('../backup/backup.ts')).backup(file, options),
    );

  leaf(
    program,
    'restore <file>',
    'Put a backup into a new data folder or into empty stores, before Milepost starts on them',
    'restore monday.gz --data /srv/milepost',
    'restore monday.gz --check',
  )
    .option('--check', 'only check that the file is whole, and say what it holds')
    .action(async (file: string, options: RestoreOptions) =>
      (await import('../backup/restore.ts')).restore(file, options),
    );
}
