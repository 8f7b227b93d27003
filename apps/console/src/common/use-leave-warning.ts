import { useEffect } from 'react';

/** Asks before a reload or a link throws unsaved text away. */
export function useLeaveWarning(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const stop = new AbortController();
    addEventListener('beforeunload', (event) => event.preventDefault(), stop);
    const onClick = (event: MouseEvent) => {
      if (!(event.target as Element).closest('a[href]') || confirm('Leave, and lose your changes?')) return;
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener('click', onClick, { capture: true, signal: stop.signal });
    return () => stop.abort();
  }, [unsaved]);
}
