import { type Command, Option } from 'commander';
import { lazy } from '../action.ts';
import { count, paged } from './values.ts';

const states = ['working', 'finished', 'failed', 'stalled', 'halted', 'awaiting_human', 'cancelled'];

export function declareLookCommands(program: Command): void {
  program.commandsGroup('Look:');
  program
    .command('status')
    .description('show what is running, what waits and why')
    .action(lazy(() => import('../commands/status.ts')));
  paged(program.command('list'), 20)
    .description('list itineraries, newest first')
    .addOption(new Option('--state <state>', 'only those in this state').choices(states))
    .option('--pipeline <name>', "only this pipeline's")
    .option('--root <itinerary>', 'only this itinerary and all that followed from it')
    .option('--search <text>', 'only those with this in their title')
    .action(lazy(() => import('../commands/list.ts')));
  program
    .command('show')
    .description('tell the story of an itinerary or a run')
    .argument('<id>', 'an itinerary, a run or a flight')
    .option('--all', 'tell every itinerary of the same trigger, through spawns and Layovers')
    .option('--payload', 'print exactly what a run was given')
    .option('--diff', 'print what a run, or each run of an itinerary, changed')
    .action(lazy(() => import('../commands/show.ts')));
  program
    .command('logs')
    .description("print a run's messages and tool calls")
    .argument('<id>', 'a run, or an itinerary for each of its runs in turn')
    .option('-f, --follow', 'go on until it ends')
    .option('--raw', "print the CLI's own lines, in full")
    .action(lazy(() => import('../commands/logs.ts')));
  program
    .command('costs')
    .description('total what has been spent')
    .addOption(
      new Option('--by <group>', 'what to total by')
        .choices(['day', 'agent', 'model', 'pipeline'])
        .default('day'),
    )
    .option('--days <n>', 'how far back, counting today', count, 30)
    .action(lazy(() => import('../commands/costs.ts')));
}
