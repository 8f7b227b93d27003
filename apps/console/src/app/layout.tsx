import './styles.css';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { Providers } from '@/shell/providers.tsx';

export default async function Layout({ children }: { children: ReactNode }) {
  const nonce = (await headers()).get('x-nonce') ?? undefined;
  return (
    <html lang="en" suppressHydrationWarning>
      <body>
        <Providers nonce={nonce}>{children}</Providers>
      </body>
    </html>
  );
}
