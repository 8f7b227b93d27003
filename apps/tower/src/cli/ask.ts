import { LayoverError } from '../errors.ts';
import { readText } from './read-text.ts';

let pipedLines: Promise<string[]> | undefined;

/** Asks at the terminal or, in a script, takes the next line of stdin. A secret is never an argument. */
export async function ask(message: string, { secret = false } = {}): Promise<string> {
  if (process.stdin.isTTY) {
    const { default: prompt } = await (secret ? import('@inquirer/password') : import('@inquirer/input'));
    return prompt({ message: `${message}:` }, { output: process.stderr });
  }
  pipedLines ??= readText('-').then((text) => text.split(/\r?\n/));
  const line = (await pipedLines).shift();
  if (line) return line;
  throw new LayoverError(
    'invalid',
    `"${message}" is needed. Give it as a line on stdin, or run this in a terminal.`,
  );
}

export async function askNewPassword(): Promise<string> {
  const password = await ask('New password', { secret: true });
  if (!process.stdin.isTTY || password === (await ask('The same again', { secret: true }))) return password;
  throw new LayoverError('invalid', 'The two passwords differ, so nothing was changed. Try again.');
}
