import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { api } from '@/api/client.ts';
import type { TranscriptPage } from '@/api/types.ts';
import { useVisible } from '@/common/use-visible.ts';

/** The tail is polled, since a stream for each open run would use up the browser's six connections. */
const pollMs = 120;
const retryMs = 1000;
/** Past this, the end of the excerpt that is furthest from the reader is let go. */
const heldBytes = 3_000_000;

export type Line = TranscriptPage['lines'][number];
export type Place = number | 'end';
/** The part of a transcript that the browser holds. */
export type Excerpt = TranscriptPage & { openedAt: Place; opening: number };

const startOf = ({ lines, next }: TranscriptPage) => lines[0]?.offset ?? next;

function extended(held: Excerpt, page: TranscriptPage, way: 'earlier' | 'later'): Excerpt {
  if (way === 'later') {
    if (page.next === held.next && page.live === held.live) return held;
    const lines = [...held.lines, ...page.lines];
    return {
      ...held,
      ...page,
      lines: lines.filter(({ offset }) => offset >= Math.min(page.next - heldBytes, held.next)),
    };
  }
  const all = [...page.lines, ...held.lines];
  const cut = all.find(({ offset }) => offset > Math.max(startOf(page) + heldBytes, startOf(held)));
  return cut ? { ...held, lines: all.slice(0, all.indexOf(cut)), next: cut.offset } : { ...held, lines: all };
}

export function useExcerpt(id: string, first: Place) {
  const [excerpt, setExcerpt] = useState<Excerpt>();
  const [error, setError] = useState<unknown>();
  const opening = useRef(0);
  const extending = useRef(false);

  async function open(place: Place): Promise<void> {
    const mine = ++opening.current;
    try {
      const page = await (place === 'end'
        ? api.runs.transcriptBefore.query({ id })
        : api.runs.transcript.query({ id, offset: place }));
      if (mine === opening.current) setExcerpt({ ...page, openedAt: place, opening: mine });
    } catch (cause) {
      setError(cause);
    }
  }

  async function extend(way: 'earlier' | 'later'): Promise<void> {
    if (!excerpt || extending.current) return;
    extending.current = true;
    try {
      const page = await (way === 'later'
        ? api.runs.transcript.query({ id, offset: excerpt.next })
        : api.runs.transcriptBefore.query({ id, offset: startOf(excerpt) }));
      setExcerpt((held) => (held === excerpt ? extended(held, page, way) : held));
    } catch {
      // The banner says that the Tower is away, and the next poll asks again.
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
    extending.current = false;
  }

  const openFirst = useEffectEvent(() => void open(first));
  useEffect(() => openFirst(), []);
  return { excerpt, error, open, extend };
}

/** Reads on in whichever direction the reader is near the edge of what is held. */
export function useReadAhead(
  excerpt: Excerpt,
  near: () => { start: boolean; end: boolean },
  extend: (way: 'earlier' | 'later') => void,
) {
  const visible = useVisible();
  const look = useEffectEvent(() => {
    const { start, end } = near();
    if (start && startOf(excerpt) > 0) extend('earlier');
    else if (end && (excerpt.live || excerpt.next < excerpt.size)) extend('later');
  });
  useEffect(() => {
    if (!visible) return;
    const timer = setInterval(look, pollMs);
    return () => clearInterval(timer);
  }, [visible]);
}
