import { cliNames } from '@layover/config/definition';
import { type Command, Option } from 'commander';
import { lazy } from '../action.ts';
import { flagOption } from './values.ts';

export function declareDefinitionCommands(program: Command): void {
  program.commandsGroup("Work on the factory's file, with no Tower:");
  program
    .command('init')
    .description('write a starter factory')
    .addOption(
      new Option('--runner <cli>', 'the agent CLI (default: the first found on PATH)').choices(cliNames),
    )
    .action(lazy(() => import('../commands/init.ts')));
  program
    .command('validate')
    .description('check the file and its prompts')
    .option('--strict', 'fail on warnings too')
    .action(lazy(() => import('../commands/validate.ts')));
  program
    .command('explain')
    .description('show what the factory runs, and the most that it can cost')
    .action(lazy(() => import('../commands/explain.ts')));
  program
    .command('graph')
    .description('print the route map as Mermaid')
    .action(lazy(() => import('../commands/graph.ts')));
  program
    .command('prompt')
    .description("print an agent's instructions, with includes expanded")
    .argument('<agent>')
    .option('--pipeline <name>', "use this pipeline's flags")
    .option(...flagOption)
    .action(lazy(() => import('../commands/prompt.ts')));
  program
    .command('rehearse')
    .description('try the routes and rails with scripted stand-ins, at no cost')
    .argument('<name>', 'a pipeline or an entry agent')
    .argument('[body]', "the trigger's message", 'A rehearsal')
    .option('--scenario <file>', 'what each stand-in does, in TOML')
    .option(...flagOption)
    .action(lazy(() => import('../commands/rehearse.ts')));
}
