import { ChevronRight } from 'lucide-react';
import type { InboxItem } from '@/api/types.ts';
import { Link } from '@/common/link.tsx';
import { When } from '@/common/time.tsx';
import { useSession } from '@/shell/session.tsx';
import { KindIcon, kinds } from './kinds.tsx';

export function ItemMeta({ item }: { item: InboxItem }) {
  const { factories } = useSession();
  return (
    <span className="block truncate text-faint text-xs">
      {kinds[item.kind].label} · <When at={item.lastSeenAt} />
      {item.count > 1 && ` · ${item.count} times`}
      {factories.length > 1 && item.factory && ` · ${item.factory}`}
    </span>
  );
}

export function ItemLine({ item }: { item: InboxItem }) {
  return (
    <>
      <KindIcon kind={item.kind} />
      <span className="min-w-0 flex-1">
        <span className="wrap-anywhere line-clamp-2 font-medium">{item.summary}</span>
        <ItemMeta item={item} />
      </span>
    </>
  );
}

export function ItemLinks({ items }: { items: InboxItem[] }) {
  return (
    <ul className="divide-y">
      {items.map((item) => (
        <li key={item.id}>
          <Link href={`/inbox?item=${item.id}`} className="row hover:bg-canvas">
            <ItemLine item={item} />
            <ChevronRight className="text-faint" />
          </Link>
        </li>
      ))}
    </ul>
  );
}
