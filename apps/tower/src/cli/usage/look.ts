import type { Command } from 'commander';
import { lazy } from '../action.ts';

export function declareLookCommands(program: Command): void {
  program.commandsGroup('Look:');
  program
    .command('show')
    .description('tell the story of an itinerary or a run')
    .argument('<id>', 'an itinerary, a run or a flight')
    .option('--payload', 'print exactly what a run was given')
    .action(lazy(() => import('../commands/show.ts')));
}
