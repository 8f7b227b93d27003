import { cx } from '@layover/ui';
import { useState } from 'react';
import { compact } from '@/common/format.ts';

interface Props {
  text: string;
  sought: string | undefined;
  /** How many lines show until the rest is asked for. */
  lines: number;
  className?: string;
}

const lineLength = 140;

/** Long text is folded. A search's first match in it is marked, and is always in the part that shows. */
export function LongText({ text, sought = '', lines, className }: Props) {
  const [whole, setWhole] = useState(false);
  const match = sought ? text.toLowerCase().indexOf(sought.toLowerCase()) : -1;
  const partFrom = (start: number) =>
    text
      .slice(start, start + lines * lineLength)
      .split('\n', lines)
      .join('\n').length + start;
  const hidden = match >= 0 && match + sought.length > partFrom(0);
  const start = hidden && !whole ? Math.max(match - lineLength, text.lastIndexOf('\n', match) + 1) : 0;
  const end = whole ? text.length : Math.max(partFrom(start), match + sought.length);
  const folded = text.trimEnd().length - (end - start);
  return (
    <div className={cx('wrap-anywhere min-w-0 whitespace-pre-wrap', className)}>
      {start > 0 && '…'}
      {match < 0 ? (
        text.slice(start, end)
      ) : (
        <>
          {text.slice(start, match)}
          <mark className="rounded-xs bg-signal text-night">{text.slice(match, match + sought.length)}</mark>
          {text.slice(match + sought.length, end)}
        </>
      )}
      {folded > 0 && (
        <button
          type="button"
          className="link block py-0.5 font-sans text-faint text-xs"
          onClick={() => setWhole(true)}
        >
          Show {compact(folded)} more characters
        </button>
      )}
    </div>
  );
}
