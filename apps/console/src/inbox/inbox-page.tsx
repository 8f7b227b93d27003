'use client';
import { Button, Checkbox, cx, Empty, Kbd, Panel, Select } from '@layover/ui';
import { useInfiniteQuery } from '@tanstack/react-query';
import { ArrowLeft, CheckCheck } from 'lucide-react';
import { useState } from 'react';
import { trpc } from '@/api/client.ts';
import type { InboxItem } from '@/api/types.ts';
import { byCursor, Paged } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { setAddress, useAddress } from '@/common/use-address.ts';
import { useHotkey } from '@/common/use-hotkey.ts';
import { useSession } from '@/shell/session.tsx';
import { Bulk } from './bulk.tsx';
import { ItemDetail } from './item-detail.tsx';
import { ItemLine } from './item-line.tsx';
import { kinds } from './kinds.tsx';

export function InboxPage() {
  const [named, open] = useAddress('item');
  const [view] = useAddress('view');
  const [kind] = useAddress('kind');
  const settled = view === 'settled';
  const query = useInfiniteQuery(
    trpc.inbox.list.infiniteQueryOptions({ settled, kind: kind as InboxItem['kind'] | undefined }, byCursor),
  );
  const items = query.data?.pages.flatMap((page) => page.items) ?? [];
  const selects = useSession().may('operator') && !settled;

  // What is being read must not change under the reader when something new arrives.
  const [first, setFirst] = useState<string>();
  if (!named && !first && items[0]) setFirst(items[0].id);
  const current = named ?? first;
  const index = items.findIndex(({ id }) => id === current);
  function reset(changes: Record<string, string | undefined>) {
    setAddress({ item: undefined, ...changes });
    setFirst(undefined);
  }

  const [ticked, setTicked] = useState<string[]>([]);
  const chosen = items.filter(({ id }) => ticked.includes(id));
  const tick = (id: string) =>
    setTicked(ticked.includes(id) ? ticked.filter((each) => each !== id) : [...ticked, id]);
  const move = (to: InboxItem | undefined) => {
    if (!to) return;
    open(to.id);
    document.getElementById(to.id)?.focus();
  };
  useHotkey('j', () => move(items[index + 1]));
  useHotkey('k', () => move(items[index - 1]));
  useHotkey(selects ? 'x' : undefined, () => current && tick(current));
  const next = items[index + 1] ?? items[index - 1];

  return (
    <Page
      name="Inbox"
      actions={
        <>
          <Select
            aria-label="Show"
            value={view ?? ''}
            onChange={(event) => reset({ view: event.target.value })}
          >
            <option value="">Open</option>
            <option value="settled">Settled</option>
          </Select>
          <Select
            aria-label="Kind"
            value={kind ?? ''}
            onChange={(event) => reset({ kind: event.target.value })}
          >
            <option value="">Every kind</option>
            {Object.entries(kinds).map(([id, { label }]) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </Select>
        </>
      }
    >
      <div className={cx('grid items-start gap-4', current && 'lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]')}>
        <Panel className={cx(named && 'max-lg:hidden')}>
          <Paged
            query={query}
            empty={
              <Empty icon={CheckCheck} title={settled || kind ? 'Nothing here' : 'Nothing needs you'}>
                Questions from agents, approvals and work that has stopped appear here.
              </Empty>
            }
          >
            {() => (
              <>
                {selects && (
                  <div className="flex min-h-11 flex-wrap items-center gap-2 border-b px-4 py-1.5 text-soft">
                    <Checkbox
                      checked={chosen.length === items.length}
                      onChange={(event) => setTicked(event.target.checked ? items.map(({ id }) => id) : [])}
                    >
                      {chosen.length > 0 ? `${chosen.length} selected` : 'Select all'}
                    </Checkbox>
                    <span className="ml-auto flex items-center gap-1.5">
                      {chosen.length > 0 ? (
                        <Bulk items={chosen} />
                      ) : (
                        <span className="text-faint text-xs max-lg:hidden">
                          <Kbd>j</Kbd> <Kbd>k</Kbd> move <Kbd>x</Kbd> select
                        </span>
                      )}
                    </span>
                  </div>
                )}
                <ul aria-label="Items" className="divide-y">
                  {items.map((item) => (
                    <li
                      key={item.id}
                      className={cx(
                        'flex items-center hover:bg-canvas',
                        selects && 'pl-4',
                        item.id === current && 'lg:bg-canvas lg:shadow-[inset_3px_0_var(--color-signal)]',
                      )}
                    >
                      {selects && (
                        <Checkbox
                          aria-label={`Select: ${item.summary}`}
                          checked={ticked.includes(item.id)}
                          onChange={() => tick(item.id)}
                        />
                      )}
                      <button
                        type="button"
                        id={item.id}
                        aria-current={item.id === current}
                        className="row min-w-0 flex-1 text-left"
                        onClick={() => setAddress({ item: item.id }, 'push')}
                      >
                        <ItemLine item={item} />
                      </button>
                    </li>
                  ))}
                </ul>
              </>
            )}
          </Paged>
        </Panel>
        {current && (
          <div className={cx('min-w-0 lg:sticky lg:top-4', !named && 'max-lg:hidden')}>
            <Button look="quiet" icon={ArrowLeft} className="mb-2 lg:hidden" onClick={() => open(undefined)}>
              All items
            </Button>
            <ItemDetail key={current} id={current} onSettled={() => open(next?.id ?? current)} />
          </div>
        )}
      </div>
    </Page>
  );
}
