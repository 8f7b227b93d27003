import { Argument, type Command, Option } from 'commander';
import { lazy, noteNamedConfig } from '../action.ts';
import { count, flagOption } from './values.ts';

const acknowledgeHelp = 'accept what a dangerous factory can spend';
const noConfineHelp = "let runs reach the Tower's files and processes";

export function declareTowerCommands(program: Command): void {
  program.commandsGroup('Run a factory:');
  program
    .command('serve')
    .description("run a Tower, and push the factory's file if there is one")
    .option('--addr <host:port>', 'where to listen (default: http_addr)')
    .option('--console-port <port>', "the console's port (default: the one after the Tower's)", count)
    .option('--no-console', 'serve the API alone')
    .option('--no-auth', "take every request for an admin's (on loopback only)")
    .option('--no-confine', noConfineHelp)
    .option('--acknowledge', acknowledgeHelp)
    .option('--watch-only', 'start no runs')
    .option('--capacity <n>', 'the most runs at once on this Tower', count)
    .hook('preAction', noteNamedConfig)
    .action(lazy(() => import('../commands/serve.ts')));
  program
    .command('run')
    .description('trigger NAME if given, work until the factory is quiet, and exit')
    .argument('[name]', 'a pipeline or an entry agent')
    .argument('[body]', 'what to do; - reads stdin')
    .option(...flagOption)
    .option('--acknowledge', acknowledgeHelp)
    .option('--no-confine', noConfineHelp)
    .option('--dry-run', 'say what would happen, and change nothing')
    .hook('preAction', (run) => {
      if (run.args.length === 1) run.error("error: missing required argument 'body'");
      if (run.args.length === 0 && run.opts().flag) run.error('error: --flag needs a name and a body');
    })
    .action(lazy(() => import('../commands/run.ts')));
  program
    .command('push')
    .description("make the factory's file the active version")
    .option('--acknowledge', acknowledgeHelp)
    .action(lazy(() => import('../commands/push.ts')));
  program
    .command('switch')
    .description('switch a pipeline on or off; what is under way finishes')
    .argument('<pipeline>')
    .addArgument(new Argument('<position>', 'on or off').choices(['on', 'off']))
    .action(lazy(() => import('../commands/switch.ts')));
  program
    .command('ground-stop')
    .description('end every run and start none, in all factories unless --factory is given')
    .option('--reason <text>', 'why, for whoever finds it engaged')
    .addOption(new Option('--release', 'let work go on').conflicts('reason'))
    .action(lazy(() => import('../commands/ground-stop.ts')));
  program
    .command('stop')
    .description('drain the Tower, and wait until it has gone')
    .option('--now', 'cut live runs off; they are recovered at the next start')
    .action(lazy(() => import('../commands/stop.ts')));
}
