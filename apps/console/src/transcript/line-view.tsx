import { cx } from '@layover/ui';
import {
  Brain,
  CircleAlert,
  CornerDownRight,
  Info,
  type LucideIcon,
  MessageSquare,
  SquareTerminal,
} from 'lucide-react';
import { memo } from 'react';
import { LongText } from './long-text.tsx';
import type { Line } from './use-excerpt.ts';

type Message = Line['messages'][number];

const code = 'font-mono text-xs leading-5';
const looks: Record<
  Exclude<Message['kind'], 'raw'>,
  { icon: LucideIcon; name: string; lines: number; className: string }
> = {
  text: { icon: MessageSquare, name: 'Message', lines: 40, className: '' },
  thinking: { icon: Brain, name: 'Thinking', lines: 4, className: 'text-faint' },
  notice: { icon: Info, name: 'Notice', lines: 4, className: 'text-faint' },
  error: { icon: CircleAlert, name: 'Error', lines: 20, className: 'text-bad' },
  tool_call: { icon: SquareTerminal, name: 'Tool call', lines: 6, className: `${code} text-soft` },
  tool_result: {
    icon: CornerDownRight,
    name: 'Result',
    lines: 6,
    className: `${code} rounded-md px-2.5 py-1.5`,
  },
};

/** A call's JSON arguments, one to a line, with their text unescaped. */
function argumentsOf(input: string): string {
  if (!input.startsWith('{')) return input;
  try {
    return Object.entries(JSON.parse(input))
      .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
      .join('\n');
  } catch {
    return input;
  }
}

const textOf = (message: Message) =>
  message.kind === 'tool_call' ? argumentsOf(message.input) : message.text;

function MessageView({ message, sought }: { message: Message; sought: string | undefined }) {
  if (message.kind === 'raw')
    return <LongText text={message.text} sought={sought} lines={4} className={`${code} pl-7 text-faint`} />;
  const { icon: Icon, name, lines, className } = looks[message.kind];
  const isResult = message.kind === 'tool_result';
  return (
    <div className={cx('flex gap-3', isResult ? 'pb-1.5' : 'py-1.5')}>
      <Icon
        role="img"
        aria-hidden={false}
        aria-label={name}
        className={cx(
          isResult ? 'mt-1.5' : 'mt-0.5',
          message.kind === 'tool_call' ? 'text-live' : 'text-faint',
        )}
      />
      <div className="min-w-0 flex-1">
        {message.kind === 'tool_call' && (
          <LongText text={message.name} sought={sought} lines={1} className={`${code} font-semibold`} />
        )}
        <LongText
          text={textOf(message) || (isResult ? 'No output' : '')}
          sought={sought}
          lines={lines}
          className={cx(
            className,
            isResult && (message.failed ? 'bg-bad-wash text-bad' : 'bg-sunken text-soft'),
          )}
        />
      </div>
    </div>
  );
}

interface Props {
  line: Line;
  raw: boolean;
  sought: string | undefined;
  /** A search stopped at this line. */
  found: boolean;
}

export const LineView = memo(({ line: { text, messages }, raw, sought, found }: Props) => {
  const isPlainOutput = messages[0]?.kind === 'text' && messages[0].text === text;
  const onlyInRaw =
    found &&
    !messages.some((message) =>
      textOf(message)
        .toLowerCase()
        .includes(sought?.toLowerCase() ?? ''),
    );
  if (raw || isPlainOutput || onlyInRaw)
    return (
      <LongText
        text={text}
        sought={sought}
        lines={12}
        className={cx(code, 'min-h-5', !isPlainOutput && 'border-b py-1.5')}
      />
    );
  return messages.map((message, index) => <MessageView key={index} message={message} sought={sought} />);
});
