import { type Command, Option } from 'commander';
import { lazy } from '../action.ts';
import { count, paged } from './values.ts';

const states = ['pending', 'provisional', 'permanent', 'lapsed', 'dropped'];

/** A memory's commands begin with its agent's name, and the Logbook's do not. */
function declareDocument(parent: Command, ofAgent: boolean): void {
  const declare = (name: 'show' | 'history' | 'export' | 'import', description: string) => {
    const command = parent.command(name, { isDefault: name === 'show' }).description(description);
    if (ofAgent) command.argument('<agent>');
    return command.action(
      lazy(async () => {
        const run = (await import('../commands/memory.ts')).actions[name];
        return { run: ofAgent ? run : (options: never, file: never) => run(options, undefined, file) };
      }),
    );
  };
  const revision = ['--revision <n>', 'as it was at this revision', count] as const;
  declare('show', 'print it').option(...revision);
  paged(declare('history', 'list its notes and edits'), 50);
  declare('export', 'write it as Markdown, to edit and import again')
    .argument('[file]', 'default: stdout')
    .option(...revision);
  declare('import', 'store an edited export, or any Markdown file')
    .argument('<file>', '- reads stdin')
    .option('--append', 'add the file after what is there')
    .addOption(new Option('--replace', 'replace all that is there; history keeps it').conflicts('append'));
}

export function declareKnowledgeCommands(program: Command): void {
  program.commandsGroup('What agents know:');
  declareDocument(program.command('memory').description("show, export and import an agent's memory"), true);
  declareDocument(program.command('logbook').description('show, export and import the Logbook'), false);

  const learnings = program.command('learnings').description('list, approve, keep and drop learnings');
  paged(learnings.command('list', { isDefault: true }), 50)
    .description('list them, newest first')
    .argument('[agent]')
    .addOption(new Option('--state <state>', 'only those in this state').choices(states))
    .option('--run <id>', 'those that this run was given')
    .action(lazy(() => import('../commands/learnings.ts')));
  for (const [decision, description] of [
    ['approve', 'let a pending one reach runs'],
    ['keep', 'make one permanent'],
    ['drop', 'withdraw one for good'],
  ] as const) {
    learnings
      .command(decision)
      .description(description)
      .argument('<id>')
      .action(lazy(async () => ({ run: (await import('../commands/learnings.ts')).deciding(decision) })));
  }
}
