import NextLink from 'next/link';
import type { ComponentProps } from 'react';
import { useSession } from '@/shell/session.tsx';

/** A link that stays in the chosen factory, unless it names another. */
export function Link({
  href,
  factory,
  ...rest
}: ComponentProps<'a'> & { href: string; factory?: string | null }) {
  return (
    <NextLink href={useSession().within(href, factory ?? undefined)} prefetch={false} {...(rest as object)} />
  );
}

/** Makes a table's whole row follow the link in it. */
export const rowLink = 'line-clamp-2 md:line-clamp-1 font-medium after:absolute after:inset-0';

export const agentPath = (name: string) => `/agents/${encodeURIComponent(name)}`;
