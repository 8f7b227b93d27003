import { type Command, Option } from 'commander';
import { lazy } from '../action.ts';
import { count, dollars, duration, flagOption } from './values.ts';

export function declareWorkCommands(program: Command): void {
  program.commandsGroup('Act on work:');
  program
    .command('trigger')
    .description('start work on a Tower that is serving')
    .argument('<name>', 'a pipeline or an entry agent')
    .argument('<body>', 'what to do; - reads stdin')
    .option(...flagOption)
    .option('--key <key>', 'start nothing if the pipeline has seen this key')
    .option('--topic <topic>', 'wake the Layover that waits on this topic, if there is one')
    .option('--ref <ref>', 'the git ref that its tree starts from')
    .option('--wait', 'show progress, print the result, and exit 0 only on success')
    .addOption(
      new Option('--timeout <duration>', 'stop waiting after this long; the work goes on')
        .argParser(duration)
        .implies({ wait: true }),
    )
    .action(lazy(() => import('../commands/trigger.ts')));
  program
    .command('steer')
    .description('end a run, and start its replacement with your instruction')
    .argument('<run>')
    .argument('<text>', 'the instruction; - reads stdin')
    .action(lazy(() => import('../commands/steer.ts')));
  program
    .command('retry')
    .description("do an ended run's work again")
    .argument('<run>')
    .option('--latest', 'move its itinerary to the active version')
    .action(lazy(() => import('../commands/retry.ts')));
  program
    .command('cancel')
    .description('cancel an itinerary, a run, a flight or a Layover')
    .argument('<id>')
    .action(lazy(() => import('../commands/cancel.ts')));
  program
    .command('extend')
    .description('grant an itinerary more, so that held work goes on')
    .argument('<itinerary>')
    .option('--hops <n>', 'more Hops', count)
    .option('--fuel <usd>', 'more Fuel, in dollars', dollars)
    .option('--runs <n>', 'more runs', count)
    .option('--spawns <n>', 'more spawns and wakes', count)
    .hook('preAction', (extend) => {
      if (Object.keys(extend.opts()).length === 0)
        extend.error('error: give --hops, --fuel, --runs or --spawns');
    })
    .action(lazy(() => import('../commands/extend.ts')));
}
