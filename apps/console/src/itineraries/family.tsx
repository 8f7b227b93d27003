import { Dot, Panel } from '@layover/ui';
import { useInfiniteQuery } from '@tanstack/react-query';
import { trpc } from '@/api/client.ts';
import { counted } from '@/common/format.ts';
import { Link } from '@/common/link.tsx';
import { byCursor, Paged } from '@/common/loaded.tsx';
import { costText, Money } from '@/common/money.tsx';
import { State, toneOf } from '@/common/state.tsx';
import { When } from '@/common/time.tsx';

const origins: Record<string, string> = { spawn: 'Spawned', layover: 'Woken from a Layover' };

/** All that one trigger led to, through spawns and Layovers. An itinerary that stands alone shows nothing. */
export function Family({ id }: { id: string }) {
  const query = useInfiniteQuery(trpc.itineraries.family.infiniteQueryOptions({ id }, byCursor));
  const whole = query.data?.pages[0];
  if (!whole || whole.count < 2) return null;
  return (
    <Panel
      title="The whole story"
      actions={
        <span>
          {counted(whole.count, 'itinerary', 'itineraries')},{' '}
          <strong className="text-ink text-sm">
            <Money cost={whole.cost} />
          </strong>{' '}
          in all
        </span>
      }
    >
      <Paged query={query} empty={null}>
        {(items) => (
          <ol>
            {items.map((each) => (
              <li
                key={each.id}
                className="relative before:absolute before:inset-y-0 before:left-[18.5px] before:w-px before:bg-edge first:before:top-1/2 last:before:bottom-1/2"
              >
                <Link
                  href={`/itineraries/${each.id}`}
                  aria-current={each.id === id ? 'page' : undefined}
                  className="row hover:bg-canvas aria-[current]:bg-canvas"
                >
                  <span className="relative flex scale-150">
                    <Dot tone={toneOf(each.state)} />
                  </span>
                  <span className="min-w-0 flex-1">
                    <span className="block truncate font-medium">{each.title}</span>
                    <span className="block truncate text-faint text-xs">
                      {origins[each.origin] ?? 'Triggered'} <When at={each.createdAt} /> · {each.entry}
                    </span>
                  </span>
                  <State of={each.state} />
                  <span className="min-w-14 whitespace-nowrap text-right tabular-nums">
                    {costText(each.cost)}
                  </span>
                </Link>
              </li>
            ))}
          </ol>
        )}
      </Paged>
    </Panel>
  );
}
