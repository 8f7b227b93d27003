import { useReducer } from 'react';

const drafts = new Map<string, unknown>();
const warn = (event: Event) => event.preventDefault();

/** Unsaved text. It is still there after a visit to another page, and the browser asks before a reload loses it. */
export function useDraft<Draft>(...name: unknown[]) {
  const key = JSON.stringify(name);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  function keep(draft: Draft | undefined) {
    if (draft === undefined) drafts.delete(key);
    else drafts.set(key, draft);
    (drafts.size > 0 ? addEventListener : removeEventListener)('beforeunload', warn);
    redraw();
  }
  return [drafts.get(key) as Draft | undefined, keep] as const;
}
