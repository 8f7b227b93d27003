import { useQuery } from '@tanstack/react-query';
import { ShieldOff } from 'lucide-react';
import { trpc } from '@/api/client.ts';
import { Sentence } from '@/common/sentence.tsx';

/** Not a banner: on some systems it can never go away. */
export function Unconfined() {
  const confinement = useQuery(trpc.tower.info.queryOptions()).data?.confinement;
  if (!confinement || confinement.confined) return null;
  return (
    <p className="flex gap-2 px-1 text-soft">
      <ShieldOff className="mt-0.5 text-warn" />
      <span>
        <strong className="font-semibold text-warn">Runs are not confined.</strong>{' '}
        <Sentence>{confinement.detail}</Sentence>
      </span>
    </p>
  );
}
