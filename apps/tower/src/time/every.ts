/**
 * Does `work` now and then again `intervalMs` after each time it ends. `work` must not reject.
 * The function returned stops it, and resolves once any work under way is done.
 */
export function every(intervalMs: number, work: () => Promise<unknown>): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  let underWay: Promise<void>;
  const repeat = () => {
    underWay = work().then(() => {
      if (!stopped) timer = setTimeout(repeat, intervalMs);
    });
  };
  repeat();
  return () => {
    stopped = true;
    clearTimeout(timer);
    return underWay;
  };
}
