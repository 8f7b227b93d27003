import { Logo } from '@layover/ui';
import type { ReactNode } from 'react';

/** The frame of the pages that are seen before signing in. */
export function Doorway({
  title,
  about,
  children,
}: {
  title: string;
  about?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <main className="chart-paper flex min-h-dvh flex-col items-center gap-6 px-4 pt-[16dvh]">
      <title>{`${title} · Layover`}</title>
      <Logo />
      <div className="flex w-full max-w-sm flex-col gap-5 rounded-xl border border-t-4 border-t-signal bg-surface p-6">
        <div>
          <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
          {about && <p className="wrap-anywhere mt-1 text-soft">{about}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
