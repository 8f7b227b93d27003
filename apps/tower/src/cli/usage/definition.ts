import type { Command } from 'commander';
import { collectFlag, lazy } from '../action.ts';

export function declareDefinitionCommands(program: Command): void {
  program.commandsGroup("Work on the factory's file, with no Tower:");
  program
    .command('validate')
    .description('check the file and its prompts')
    .option('--strict', 'fail on warnings too')
    .action(lazy(() => import('../commands/validate.ts')));
  program
    .command('prompt')
    .description("print an agent's instructions, with includes expanded")
    .argument('<agent>')
    .option('--pipeline <name>', "use this pipeline's flags")
    .option('--flag <name=value>', 'set a flag to true or false (repeatable)', collectFlag)
    .action(lazy(() => import('../commands/prompt.ts')));
}
