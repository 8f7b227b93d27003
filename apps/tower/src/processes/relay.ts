import { Readable } from 'node:stream';

/** More than a kernel buffers in a pipe. */
const SLACK_BYTES = 2 * 1024 * 1024;

/** Stands between a child's pipe and its reader, because Node discards unread output when a child exits. */
export function relay(pipe: Readable) {
  let allowance = 0;
  const output = new Readable({ read: () => pipe.resume() });
  pipe.on('data', (chunk) => {
    if (!output.destroyed && !output.push(chunk) && output.readableLength > allowance) pipe.pause();
  });
  output.on('close', () => pipe.resume());
  // A broken pipe ends the output like a closed one.
  pipe.on('error', () => {});
  const closed = new Promise<void>((resolve) => {
    pipe.once('end', resolve).once('close', resolve);
  }).then(() => void output.push(null));

  return {
    output,
    closed,
    /** Takes in what the pipe holds however slow the reader is, so that its end can be seen. */
    drain() {
      allowance = output.readableLength + SLACK_BYTES;
      pipe.resume();
    },
    cut: () => void pipe.destroy(),
  };
}
