import { cx, Dot } from '@layover/ui';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useLayoutEffect, useMemo, useRef } from 'react';
import { LineView } from './line-view.tsx';
import { type Excerpt, useReadAhead } from './use-excerpt.ts';

const readAheadPx = 3000;

interface Props {
  excerpt: Excerpt;
  raw: boolean;
  sought: string | undefined;
  extend(way: 'earlier' | 'later'): void;
}

/** Only the lines in view are in the page. At the end of a live run, it follows. */
export function Lines({ excerpt, raw, sought, extend }: Props) {
  const { openedAt, live, next, size } = excerpt;
  const lines = useMemo(
    () =>
      excerpt.lines.filter(
        ({ messages, offset }) => raw || messages.length > 0 || (sought && offset === openedAt),
      ),
    [excerpt.lines, raw, sought, openedAt],
  );
  const frame = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => frame.current,
    getItemKey: useCallback((index: number) => lines[index]?.offset ?? -1, [lines]),
    estimateSize: () => 36,
    overscan: 8,
    paddingStart: 8,
    paddingEnd: 8,
    anchorTo: 'end',
    followOnAppend: openedAt === 'end' || next >= size,
    scrollEndThreshold: 24,
  });
  useLayoutEffect(() => {
    if (openedAt === 'end') list.scrollToEnd();
  }, [openedAt, list]);
  useReadAhead(
    excerpt,
    () => ({ start: (list.scrollOffset ?? 0) < readAheadPx, end: list.isAtEnd(readAheadPx) }),
    extend,
  );

  return (
    <>
      <section
        ref={frame}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
        tabIndex={0}
        aria-label="Transcript"
        className="h-[max(20rem,100dvh-22.5rem)] overflow-y-auto -outline-offset-2 [overflow-anchor:none]"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ key, index, start }) => {
            const line = lines[index];
            const found = sought !== undefined && line?.offset === openedAt;
            return (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                className={cx('absolute inset-x-0 top-0 px-4', found && 'bg-warn-wash')}
                style={{ transform: `translateY(${start}px)` }}
              >
                {line && <LineView line={line} raw={raw} sought={sought} found={found} />}
              </div>
            );
          })}
        </div>
      </section>
      {live && (
        <p className="flex items-center gap-2 border-t px-4 py-1.5 text-faint text-xs">
          <Dot tone="live" /> {size === 0 ? 'Waiting for its first output' : 'Live'}
        </p>
      )}
    </>
  );
}
