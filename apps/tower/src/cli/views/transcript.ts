import type { Outputs } from '../../api/client.ts';
import type { Message } from '../../runners/types.ts';
import { clip, counted } from '../../text.ts';
import { oneLine, paint, plain } from '../output.ts';
import { cut, wrap } from './layout.ts';
import { dim } from './words.ts';

export type Line = Outputs['runs']['transcript']['lines'][number];

const resultLines = 6;
const lineLength = 400;

function toolResult(text: string, failed: boolean): string {
  const lines = text.trimEnd().split('\n');
  const shown = lines
    .slice(0, resultLines)
    .map((line) => clip(line.replaceAll('\t', '  ').trimEnd(), lineLength));
  if (lines.length > resultLines)
    shown.push(`… ${counted(lines.length - resultLines, 'more line')} with --raw`);
  if (failed) shown.unshift('failed:');
  return shown.map((line) => cut(`    ${paint(failed ? 'red' : 'dim', line)}`)).join('\n');
}

function formatMessage(message: Message): string {
  switch (message.kind) {
    case 'raw':
      return plain(message.text);
    case 'text':
      return wrap(plain(message.text));
    case 'thinking':
    case 'notice':
      return wrap(dim(message.text));
    case 'error':
      return wrap(paint('red', `error: ${message.text}`));
    case 'tool_call':
      return cut(
        `${paint('cyan', `▸ ${oneLine(message.name)}`)} ${oneLine(clip(message.input, lineLength))}`,
      );
    case 'tool_result':
      return toolResult(message.text, message.failed);
  }
}

export const formatRaw = ({ text, unfinished }: Line): string => `${plain(text)}${unfinished ? '' : '\n'}`;

export const formatLine = (line: Line): string =>
  line.unfinished ? formatRaw(line) : line.messages.map((message) => `${formatMessage(message)}\n`).join('');
