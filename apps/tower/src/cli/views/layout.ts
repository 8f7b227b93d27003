import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { print } from '../output.ts';

const gap = '  ';
const narrowest = 20;

/** Output that goes to a file or a program is neither cut nor wrapped, unless COLUMNS is set. */
const widthOf = (stream: NodeJS.WriteStream): number =>
  stream.columns || Number(process.env.COLUMNS) || Number.POSITIVE_INFINITY;

/** A command stays on one line, so that it can be copied. */
function wrapAroundCommands(line: string, room: number): string {
  const joined = line.replace(/`layover [^`]{1,70}`/g, (command) => command.replaceAll(' ', '\u00a0'));
  return wrapAnsi(joined, room, { hard: true }).replaceAll('\u00a0', ' ');
}

/** Indents text that is already safe, and wraps it to the terminal. */
export function wrap(text: string, indent = 0, stream: NodeJS.WriteStream = process.stdout): string {
  const room = Math.max(narrowest, widthOf(stream) - indent);
  const fit = (line: string) => (stringWidth(line) > room ? wrapAroundCommands(line, room) : line);
  const lines = Number.isFinite(room) ? text.split('\n').map(fit).join('\n') : text;
  return lines.replace(/^(?=.)/gm, ' '.repeat(indent));
}

export const printWrapped = (text: string, indent = 0): void => print(wrap(text, indent));

/** One line, cut to the terminal. */
export function cut(line: string): string {
  const width = widthOf(process.stdout);
  return Number.isFinite(width) ? truncate(line, width) : line;
}

/** Aligns cells that are already safe. The last column is cut to fit, so ids belong in the others. */
export function printTable(rows: string[][], { indent = 0, right = [] as number[] } = {}): void {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  for (const row of rows) {
    const cells = row.map((cell, column) => {
      const padding = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
      return right.includes(column) ? padding + cell : cell + padding;
    });
    print(cut(`${' '.repeat(indent)}${cells.join(gap)}`.trimEnd()));
  }
}
