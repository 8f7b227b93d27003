import { parse, TomlError } from 'smol-toml';
import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { DefinitionError, type KeyPath } from './findings.ts';
import { limits } from './limits.ts';

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Parses into tables without a prototype, so that a key such as `constructor` is a key like any other. */
export function readToml(file: string, text: string): Table {
  const refuse = (path: KeyPath, cause: string, fix: string) =>
    new DefinitionError(file, path.length > 0 ? lineFinder(text)(path) : 1, cause, fix);

  function copy(value: unknown, path: KeyPath): unknown {
    if (path.length > limits.tableDepth) {
      throw refuse([], `Tables are nested more than ${limits.tableDepth} deep.`, 'Flatten them.');
    }
    if (path.at(-1) === '__proto__') throw refuse(path, '"__proto__" cannot be a name.', 'Choose another.');
    if (`${path.at(-1)}${typeof value === 'string' ? value : ''}`.includes('\0')) {
      throw refuse(path, 'This text holds a NUL character.', 'Remove the \\u0000.');
    }
    if (value instanceof Date) return value.toISOString();
    if (Array.isArray(value)) return value.map((item, index) => copy(item, [...path, index]));
    if (!isTable(value)) return value;
    const table: Table = Object.create(null);
    for (const [key, item] of Object.entries(value)) table[key] = copy(item, [...path, key]);
    return table;
  }

  try {
    return copy(parse(text, { maxDepth: limits.tableDepth }), []) as Table;
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    const reason = cause.message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '');
    const fix = syntaxFix(text.split('\n')[cause.line - 1] ?? '', cause.message);
    throw new DefinitionError(file, cause.line, `This is not valid TOML: ${reason}.`, fix);
  }
}

function syntaxFix(line: string, message: string): string {
  if (message.includes('redefine'))
    return 'Give each key and table once. Routes take double brackets: [[routes]].';
  if (line.startsWith('```')) return 'Remove the Markdown fence around the text.';
  if (/[“”‘’]/.test(line)) return 'Replace the curly quotes with straight ones.';
  if (/[\u00a0\u200b\ufeff]/.test(line))
    return 'Retype the spaces in this line: one is a no-break or invisible space.';
  if (line.includes('\\')) return "Put text with backslashes in single quotes, as in 'C:\\work'.";
  if (/^\s*\[.*[^\p{ASCII}]/u.test(line))
    return 'Put a name with accents in quotes, as in [agents."réviseur"].';
  return 'Check the quotes, commas and brackets here. Text needs quotes, as in key = "text".';
}

/** Gives the line of a key, or of the nearest table around it. A second parse, paid only for findings. */
export function lineFinder(text: string): (path: KeyPath) => number {
  const lines = new Map<string, number>();

  function mark(path: KeyPath, line: number): void {
    for (let length = path.length; length > 0; length--) {
      const id = JSON.stringify(path.slice(0, length));
      if (lines.has(id)) return;
      lines.set(id, line);
    }
  }
  function visitPair(pair: AST.TOMLKeyValue, parent: KeyPath): void {
    const keys = pair.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
    mark([...parent, ...keys], pair.loc.start.line);
    visitValue(pair.value, [...parent, ...keys]);
  }
  function visitValue(node: AST.TOMLContentNode, path: KeyPath): void {
    if (node.type === 'TOMLInlineTable') for (const pair of node.body) visitPair(pair, path);
    if (node.type === 'TOMLValue' && node.kind === 'string' && node.multiline) {
      // The lines of a long text are found as its items. TOML drops a line break after the opening quotes.
      const first = node.loc.start.line + (text[node.range[0] + 3] === '\n' ? 1 : 0);
      for (let line = first; line <= node.loc.end.line; line++) mark([...path, line - first], line);
    }
    if (node.type !== 'TOMLArray') return;
    node.elements.forEach((element, index) => {
      mark([...path, index], element.loc.start.line);
      visitValue(element, [...path, index]);
    });
  }

  try {
    for (const node of parseTOML(text, { tomlVersion: '1.1' }).body[0].body) {
      if (node.type === 'TOMLKeyValue') visitPair(node, []);
      else {
        mark(node.resolvedKey, node.loc.start.line);
        for (const pair of node.body) visitPair(pair, node.resolvedKey);
      }
    }
  } catch (cause) {
    // Where the two parsers disagree, the finding matters more than its line.
    if (!(cause instanceof ParseError || cause instanceof RangeError)) throw cause;
  }

  return function lineOf(path): number {
    return path.length === 0 ? 1 : (lines.get(JSON.stringify(path)) ?? lineOf(path.slice(0, -1)));
  };
}
