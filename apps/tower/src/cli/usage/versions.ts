import type { Command } from 'commander';
import { lazy } from '../action.ts';
import { paged } from './values.ts';

const hashHelp = "the start of a version's hash";

export function declareVersionCommands(program: Command): void {
  program.commandsGroup('Versions:');
  paged(program.command('versions'), 50)
    .description("list a factory's versions")
    .action(lazy(() => import('../commands/versions.ts')));
  program
    .command('diff')
    .description('show what a push would change, what a version changed, or how two versions differ')
    .argument('[hash]', hashHelp)
    .argument('[later-hash]')
    .action(lazy(() => import('../commands/diff.ts')));
  program
    .command('review')
    .description('mark a version as reviewed')
    .argument('[hash]', 'default: the active version')
    .action(lazy(() => import('../commands/review.ts')));
  program
    .command('activate')
    .description('make a stored version the active one')
    .argument('<hash>', hashHelp)
    .option('--acknowledge', 'accept what a dangerous version may spend')
    .action(lazy(() => import('../commands/activate.ts')));
}
