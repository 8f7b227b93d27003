/** Text waits this long, and up to this length, for a line to end. */
const WAIT_MS = 500;
const MAX_WAITING = 256 * 1024;

interface Source {
  lines: string;
  partial: string;
  timer?: NodeJS.Timeout;
}

/**
 * Merges sources of text at line ends. An unfinished line is written when it has waited too long, and the
 * others then wait for its end. Only when they too have waited too long is it broken with a line end.
 */
export function interleave(write: (text: string) => void) {
  const sources: Source[] = [];
  /** The source whose unfinished line is the last thing written. */
  let open: Source | undefined;

  function stopWaiting(source: Source) {
    clearTimeout(source.timer);
    source.timer = undefined;
  }

  function writeLines(source: Source) {
    if (!source.lines) return;
    write(source.lines);
    source.lines = '';
    open = undefined;
    stopWaiting(source);
  }

  function writeAll(source: Source) {
    stopWaiting(source);
    if (!source.lines && !source.partial) return;
    if (open && open !== source) write('\n');
    writeLines(source);
    open = source.partial ? source : undefined;
    if (open) write(source.partial);
    source.partial = '';
  }

  function advance() {
    if (open) writeLines(open);
    if (open) writeAll(open);
    else sources.forEach(writeLines);
    for (const source of sources) {
      const waiting = source.lines.length + source.partial.length;
      if (waiting > MAX_WAITING) writeAll(source);
      else if (waiting > 0) source.timer ??= setTimeout(writeAll, WAIT_MS, source);
    }
  }

  return {
    /** Adds a source, and returns the function that takes its text. */
    source(): (text: string) => void {
      const source: Source = { lines: '', partial: '' };
      sources.push(source);
      return (text) => {
        const end = text.lastIndexOf('\n') + 1;
        if (end > 0) {
          source.lines += source.partial + text.slice(0, end);
          source.partial = '';
        }
        source.partial += text.slice(end);
        advance();
      };
    },
    end: () => sources.forEach(writeAll),
  };
}
