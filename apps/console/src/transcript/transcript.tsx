import { Button, Empty, Panel } from '@layover/ui';
import { ArrowDownToLine, ArrowUpToLine, Braces, ScrollText } from 'lucide-react';
import { bytes } from '@/common/format.ts';
import { Loaded } from '@/common/loaded.tsx';
import { useAddress } from '@/common/use-address.ts';
import { Lines } from './lines.tsx';
import { Search } from './search.tsx';
import { type Place, useExcerpt } from './use-excerpt.ts';

export function Transcript({ id }: { id: string }) {
  const [raw, setRaw] = useAddress('raw');
  const [at, setAt] = useAddress('at');
  const [sought] = useAddress('find');
  const place = at && /^\d+$/.test(at) ? Number(at) : 'end';
  const { excerpt, error, open, extend } = useExcerpt(id, place);
  function goTo(next: Place) {
    setAt(next === 'end' ? undefined : String(next));
    void open(next);
  }
  return (
    <Panel>
      <div className="flex flex-wrap items-center gap-1.5 border-b p-2">
        <Search id={id} at={place} onFound={goTo} />
        <span className="ml-auto px-1 text-faint text-xs tabular-nums">{excerpt && bytes(excerpt.size)}</span>
        <Button
          small
          look={raw ? 'primary' : 'quiet'}
          icon={Braces}
          aria-pressed={Boolean(raw)}
          onClick={() => setRaw(raw ? undefined : '1')}
        >
          Raw
        </Button>
        <Button small look="quiet" icon={ArrowUpToLine} onClick={() => goTo(0)}>
          Start
        </Button>
        <Button small look="quiet" icon={ArrowDownToLine} onClick={() => goTo('end')}>
          {excerpt?.live ? 'Follow' : 'End'}
        </Button>
      </div>
      <Loaded query={{ data: excerpt, error, refetch: () => open(place) }}>
        {(held) =>
          held.size === 0 && !held.live ? (
            <Empty icon={ScrollText} title="It printed nothing" />
          ) : (
            <Lines key={held.opening} excerpt={held} raw={Boolean(raw)} sought={sought} extend={extend} />
          )
        }
      </Loaded>
    </Panel>
  );
}
