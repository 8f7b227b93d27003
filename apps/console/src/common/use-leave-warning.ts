import { useEffect } from 'react';

const exits = { click: 'a[href]', mousedown: '[role=tab][aria-selected=false]' };

/** Asks before a reload, a link or another tab of the page throws unsaved text away. */
export function useLeaveWarning(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    addEventListener('beforeunload', (event) => event.preventDefault(), options);
    for (const [type, selector] of Object.entries(exits)) {
      const ask = (event: Event) => {
        if (!(event.target as Element).closest(selector) || confirm('Leave, and lose your changes?')) return;
        event.preventDefault();
        event.stopPropagation();
      };
      addEventListener(type, ask, options);
    }
    return () => stop.abort();
  }, [unsaved]);
}
