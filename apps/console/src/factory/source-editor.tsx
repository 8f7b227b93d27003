import { cx } from '@layover/ui';

interface Props {
  file: string;
  text: string;
  faultyLines: number[];
  onChange(text: string): void;
}

/** A plain text area over a copy of its text, which gives it its height and numbers its wrapped lines. */
export function SourceEditor({ file, text, faultyLines, onChange }: Props) {
  return (
    <div className="max-h-[70dvh] overflow-y-auto -outline-offset-2 outline-live has-focus-visible:outline-2">
      <div className="wrap-anywhere relative min-h-64 whitespace-pre-wrap py-3 font-mono text-xs leading-5">
        {text.split('\n').map((line, index) => (
          <div
            key={index}
            aria-hidden
            className={cx('relative min-h-5 pr-3 pl-12', faultyLines.includes(index + 1) && 'bg-bad-wash')}
          >
            <span className="absolute left-0 w-9 text-right text-faint">{index + 1}</span>
            <span className="invisible">{line}</span>
          </div>
        ))}
        <textarea
          aria-label={file}
          value={text}
          spellCheck={false}
          autoCapitalize="off"
          onChange={(event) => onChange(event.target.value)}
          className="absolute inset-0 size-full resize-none overflow-hidden py-3 pr-3 pl-12 outline-none"
        />
      </div>
    </div>
  );
}
