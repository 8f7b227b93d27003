import { PageHeader } from '@layover/ui';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends Omit<ComponentProps<typeof PageHeader>, 'children'> {
  /** For the browser's tab, and the heading unless there is a `title`. */
  name: string;
  about?: ReactNode;
  children: ReactNode;
}

export function Page({ name, title = name, about, children, ...header }: Props) {
  return (
    <>
      <title>{`${name} · Layover`}</title>
      <PageHeader title={title} {...header}>
        {about}
      </PageHeader>
      {children}
    </>
  );
}
