import { type Command, Option } from 'commander';
import { lazy, noteNamedConfig } from '../action.ts';

const managers: Record<string, string> = { darwin: 'launchd', win32: 'task-scheduler' };

export function declareOperationCommands(program: Command): void {
  program.commandsGroup('Operate a Tower:');
  program
    .command('doctor')
    .description('check runners, the database and recent history; exit 1 if a night would go wrong')
    .hook('preAction', noteNamedConfig)
    .action(lazy(() => import('../commands/doctor.ts')));
  program
    .command('backup')
    .description('write one snapshot of everything to a file, while work goes on')
    .argument('<file>')
    .action(lazy(() => import('../commands/backup.ts')));
  program
    .command('restore')
    .description('fill an empty database, embedded or at DATABASE_URL, from a backup')
    .argument('<file>')
    .action(lazy(() => import('../commands/restore.ts')));
  program
    .command('autostart')
    .description('write an entry with which the system keeps the Tower running')
    .argument('[serve-options...]', 'options for serve, after --')
    .addOption(
      new Option('--for <manager>', 'the service manager')
        .choices(['systemd', 'launchd', 'task-scheduler'])
        .default(managers[process.platform] ?? 'systemd'),
    )
    .option('--print', 'show the entry, and write nothing')
    .hook('preAction', noteNamedConfig)
    .action(lazy(() => import('../commands/autostart.ts')));
}
