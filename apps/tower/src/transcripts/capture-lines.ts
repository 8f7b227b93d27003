import { Spool } from './capture-spool.ts';

/** Cuts text into lines, without their endings. A line over `maxBytes` is skipped, and never held whole. */
export function splitLines(maxBytes: number, onLine: (line: string) => void) {
  // Long-lived pieces of text would make the heap grow many times over.
  const partial = new Spool();
  let bytes = 0;

  function hold(text: string) {
    bytes += Buffer.byteLength(text);
    if (bytes <= maxBytes) partial.add(text);
  }

  function emit(line: string) {
    onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }

  function finish() {
    if (bytes <= maxBytes) emit(partial.bytes.toString());
    bytes = partial.length = 0;
  }

  return {
    write(text: string) {
      let from = 0;
      for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', from)) {
        const piece = text.slice(from, end);
        from = end + 1;
        // No UTF-16 unit takes more than three bytes, so most lines need no measuring.
        if (bytes === 0 && piece.length * 3 <= maxBytes) emit(piece);
        else {
          hold(piece);
          finish();
        }
      }
      hold(text.slice(from));
    },
    end() {
      if (bytes > 0) finish();
    },
  };
}
