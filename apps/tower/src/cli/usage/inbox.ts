import type { Command } from 'commander';
import { lazy } from '../action.ts';
import { paged } from './values.ts';

export function declareInboxCommands(program: Command): void {
  program.commandsGroup('What waits for a person:');
  paged(program.command('inbox'), 50)
    .description('list what waits, each with its action')
    .option('--settled', 'list what has been dealt with instead')
    .action(lazy(() => import('../commands/inbox.ts')));
  program
    .command('approve')
    .description('approve an inbox item')
    .argument('<id>', 'the item, or its flight')
    .option('--body <text>', 'replace what the flight carries; - reads stdin')
    .option('--acknowledge', 'accept what a dangerous version can spend')
    .action(lazy(() => import('../commands/approve.ts')));
  program
    .command('reject')
    .description('reject an inbox item')
    .argument('<id>', 'the item, or its flight')
    .option('--reason <text>', 'why, for the record')
    .action(lazy(() => import('../commands/reject.ts')));
  program
    .command('reply')
    .description('answer a help request; work that it stopped goes on')
    .argument('<id>')
    .argument('<text>', 'the answer; - reads stdin')
    .action(lazy(() => import('../commands/reply.ts')));
  program
    .command('resolve')
    .description('dismiss an inbox item; work that waits on its answer is given up')
    .argument('<id>')
    .action(lazy(() => import('../commands/resolve.ts')));
}
