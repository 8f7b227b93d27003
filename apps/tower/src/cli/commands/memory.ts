import { writeFile } from 'node:fs/promises';
import { LayoverError, messageOf } from '../../errors.ts';
import { counted } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { markedExport, readMarkdown } from '../markdown-file.ts';
import { oneLine, plain, print, printJson } from '../output.ts';
import { printTable } from '../views/layout.ts';
import { printMore } from '../views/more.ts';

interface Options extends GlobalOptions {
  revision?: number;
  limit: number;
  cursor?: string;
  append?: boolean;
  replace?: boolean;
}

/** With no agent, each command is about the Logbook. */
type Action = (options: Options, agent: string | undefined, file: string) => Promise<void>;

const fetchDocument = (options: Options, agent: string | undefined) =>
  withTower(options, async ({ api, factory }) =>
    api.memory.show.query({ factory: await factory(), agent, revision: options.revision }),
  );

const show: Action = async (options, agent) => {
  const document = await fetchDocument(options, agent);
  if (options.json) printJson(document);
  else print(plain(document.text.trimEnd()) || 'It is empty.');
};

const history: Action = (options, agent) =>
  withTower(options, async ({ api, factory }) => {
    const shelf = { factory: await factory(), agent };
    const { limit, cursor } = options;
    const page = await api.memory.history.query({ ...shelf, limit, cursor });
    if (options.json) return printJson(page);
    const { items } = page;
    if (items.length === 0) return print('Nothing has been written yet.');
    const rows = items.map(({ revision, at, kind, author, preview }) =>
      [String(revision), at, kind, author, preview].map(oneLine),
    );
    printTable([['REVISION', 'AT', 'KIND', 'BY', 'TEXT'], ...rows]);
    printMore(page);
  });

const exportTo: Action = async (options, agent, file = '-') => {
  const document = await fetchDocument(options, agent);
  const markdown = markedExport(document);
  if (file !== '-') {
    await writeFile(file, markdown).catch((error) => {
      throw new LayoverError('invalid', `${file} could not be written: ${messageOf(error)}. Check the path.`);
    });
    if (options.json) printJson({ file, revision: document.revision });
    else print(`Wrote revision ${document.revision} to ${plain(file)}.`);
  } else if (options.json) printJson(document);
  else process.stdout.write(process.stdout.isTTY ? plain(markdown) : markdown);
};

const importFrom: Action = async (options, agent, file) => {
  const { text, origin } = await readMarkdown(file);
  const result = await withTower(options, async ({ api, factory }) => {
    const shelf = { factory: await factory(), agent };
    const current = await api.memory.show.query(shelf);
    const edit = (text: string, basedOn = current.revision) =>
      api.memory.edit.mutate({ ...shelf, text, basedOn });
    if (options.replace || current.text === '') return edit(text);
    if (options.append) return edit(`${current.text}\n${text}`);
    if (origin?.id === current.id) return edit(text, origin.revision);
    throw new LayoverError(
      'conflict',
      'There is text there already, and this file is no export of it. Add --append or --replace.',
    );
  });
  if (options.json) printJson(result);
  else
    print(`Imported.${result.keptNotes ? ` Kept ${counted(result.keptNotes, 'newer note')} after it.` : ''}`);
};

export const actions = { show, history, export: exportTo, import: importFrom };
