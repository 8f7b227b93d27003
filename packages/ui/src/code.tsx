'use client';
import { clsx } from 'clsx';
import { Copy } from 'lucide-react';
import { toast } from 'sonner';
import { Button } from './button.tsx';

const preClass = 'wrap-anywhere whitespace-pre-wrap font-mono text-xs leading-5';

const partChars = 20_000;

/** Cuts a text between lines. */
function* partsOf(text: string) {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf('\n', start + partChars) + 1 || text.length;
    yield text.slice(start, end);
  }
}

/** Of a long text, the browser lays out only the parts in view. */
export function CodeBlock({ children, boxed }: { children: string; boxed?: boolean }) {
  const [first, ...rest] = partsOf(children);
  return (
    <pre className={clsx(preClass, boxed ? 'rounded-md bg-sunken p-3' : 'p-4')}>
      {first}
      {rest.map((part, index) => (
        <span key={index} className="block [contain-intrinsic-height:auto_300rem] [content-visibility:auto]">
          {part}
        </span>
      ))}
    </pre>
  );
}

export function CopyButton({ text }: { text: string }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      toast.success('Copied');
    } catch {
      toast.error('The browser did not allow copying. Select the text and copy it.');
    }
  }
  return (
    <Button small icon={Copy} onClick={copy}>
      Copy
    </Button>
  );
}

function lineClass(line: string): string {
  if (/^(diff |index |--- (a\/|\/dev)|\+\+\+ (b\/|\/dev))/.test(line))
    return 'bg-sunken font-semibold text-ink';
  if (line.startsWith('@@')) return 'bg-live-wash text-live';
  if (line.startsWith('+')) return 'bg-good-wash text-good';
  return line.startsWith('-') ? 'bg-bad-wash text-bad' : 'text-soft';
}

/** A unified diff. Neighbouring lines of one kind share an element, which keeps a large one light. */
export function Patch({ text }: { text: string }) {
  const blocks: { at: number; className: string; text: string }[] = [];
  for (const [at, line] of text.trimEnd().split('\n').entries()) {
    const className = lineClass(line);
    const last = blocks.at(-1);
    if (last?.className === className) last.text += `${line}\n`;
    else blocks.push({ at, className, text: `${line}\n` });
  }
  return (
    <pre className={preClass}>
      {blocks.map((block) => (
        <span key={block.at} className={clsx('block px-4', block.className)}>
          {block.text}
        </span>
      ))}
    </pre>
  );
}
