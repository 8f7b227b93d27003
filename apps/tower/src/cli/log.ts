import { type Logger, levels, pino } from 'pino';
import { LayoverError } from '../errors.ts';
import { oneLine, paint } from './output.ts';

/** Lines are dropped while this much waits for a reader that has stopped reading. */
const backlogBytes = 4 * 1024 * 1024;

interface LoggedError {
  type?: string;
  message: string;
  code?: unknown;
  stack?: string;
  cause?: LoggedError;
}

/** Keeps only fields that cannot quote a query's parameters, which hold what people and agents wrote. */
export function describeError(error: unknown, depth = 0): LoggedError {
  if (!(error instanceof Error)) return { message: String(error) };
  const { code, query } = error as { code?: unknown; query?: unknown };
  let { message } = error;
  // Postgres quotes the value in a data exception, and Drizzle lists them all.
  if (/^22...$/.test(String(code))) message = message.replace(/".*"/s, '"…"');
  else if (message.startsWith('Failed query')) message = `Failed query: ${query}`;
  const stack = error.stack
    ?.replace(error.message, '')
    .match(/^ +at .*$/gm)
    ?.join('\n');
  const cause = error.cause instanceof Error && depth < 5 ? describeError(error.cause, depth + 1) : undefined;
  return { type: error.name, message, code, stack, cause };
}

const rootMessage = (error: LoggedError): string => (error.cause ? rootMessage(error.cause) : error.message);

function pleasant(line: string, stream: NodeJS.WriteStream): string {
  const { level, time, msg, err, ...fields } = JSON.parse(line);
  const colour = level >= 50 ? 'red' : level >= 40 ? 'yellow' : 'green';
  const details = Object.entries({ ...fields, error: err && rootMessage(err) }).flatMap(([key, value]) =>
    value === undefined || value === null
      ? []
      : `${key}=${/^\S+$/.test(value as string) ? value : JSON.stringify(value)}`,
  );
  const parts = [
    paint('dim', new Date(time).toTimeString().slice(0, 8), stream),
    paint(colour, String(levels.labels[level]).padEnd(5), stream),
    oneLine(String(msg)),
    paint('dim', oneLine(details.join(' ')), stream),
  ];
  return `${parts.join(' ').trimEnd()}\n`;
}

/** A log whose failure, such as a full disk or a closed pipe, costs lines and nothing else. */
export function createLog(options: { stream: NodeJS.WriteStream; json: boolean; level: string }): Logger {
  const { stream, json } = options;
  const level = process.env.LAYOVER_LOG_LEVEL?.toLowerCase() || options.level;
  const known = [...Object.keys(levels.values), 'silent'];
  if (!known.includes(level)) {
    throw new LayoverError('invalid', `LAYOVER_LOG_LEVEL is "${level}". Choose from ${known.join(', ')}.`);
  }
  stream.removeAllListeners('error').on('error', () => {});
  return pino(
    { level, serializers: { err: describeError }, ...(json ? {} : { base: null }) },
    {
      write(line) {
        if (stream.writableLength < backlogBytes) stream.write(json ? line : pleasant(line, stream));
      },
    },
  );
}
