/** Cuts text into lines, without their endings. A line over `maxBytes` is skipped, and never held whole. */
export function splitLines(maxBytes: number, onLine: (line: string) => void) {
  // One buffer, used again and again: long-lived pieces of text would make the heap grow many times over.
  let partial = Buffer.alloc(0);
  let bytes = 0;

  function hold(text: string) {
    const start = bytes;
    bytes += Buffer.byteLength(text);
    if (bytes > maxBytes) return;
    if (bytes > partial.length) {
      const larger = Buffer.allocUnsafeSlow(Math.min(bytes * 4, maxBytes));
      partial.copy(larger, 0, 0, start);
      partial = larger;
    }
    partial.write(text, start);
  }

  function emit(line: string) {
    onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }

  function finish() {
    if (bytes <= maxBytes) emit(partial.toString('utf8', 0, bytes));
    bytes = 0;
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
