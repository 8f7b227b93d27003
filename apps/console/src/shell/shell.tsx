'use client';
import { Skeleton } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { trpc } from '@/api/client.ts';
import { useChanges } from '@/api/use-changes.ts';
import { Failure } from '@/common/loaded.tsx';
import { Frame } from './frame.tsx';
import { SessionProvider } from './session.tsx';

/** Lets in someone who is signed in, and sends anyone else to the login page and back. */
export function Shell({ children }: { children: ReactNode }) {
  const auth = useQuery(trpc.auth.status.queryOptions());
  const factories = useQuery(trpc.factories.list.queryOptions());
  const me = auth.data?.me;
  useChanges();
  useEffect(() => {
    if (me === null)
      location.replace(`/login?${new URLSearchParams({ next: location.pathname + location.search })}`);
  }, [me]);

  if (me && factories.data) {
    return (
      <SessionProvider me={me} factories={factories.data.items}>
        <Frame unreachable={auth.isError}>{children}</Frame>
      </SessionProvider>
    );
  }
  const error = me !== null && (auth.error ?? factories.error);
  return (
    <div className="flex min-h-dvh">
      <title>Layover</title>
      <div className="hidden w-56 bg-night lg:block" />
      <main className="flex-1 p-4 pt-16">
        {error ? <Failure error={error} retry={() => location.reload()} /> : <Skeleton />}
      </main>
    </div>
  );
}
