import { clsx } from 'clsx';
import type { ReactNode } from 'react';

interface Titled {
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Panel({ title, actions, children, className }: Titled & { className?: string }) {
  return (
    <section className={clsx('relative min-w-0 overflow-clip rounded-lg border bg-surface', className)}>
      {title && (
        <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-3 gap-y-1 border-b px-4 py-1.5">
          <h2 className="wrap-anywhere min-w-0 font-semibold">{title}</h2>
          {actions && <div className="flex flex-wrap items-center gap-2 text-faint text-xs">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

/** `above` is the way back, and `children` one line about the page. */
export function PageHeader({ title, actions, above, children }: Titled & { above?: ReactNode }) {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-[1_1_20rem]">
        {above && <div className="mb-1 truncate text-faint">{above}</div>}
        <h1 className="wrap-anywhere font-semibold text-xl tracking-tight sm:text-2xl">{title}</h1>
        {children && <div className="wrap-anywhere mt-1 text-soft">{children}</div>}
      </div>
      {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

export function Stat({
  label,
  value,
  of,
  children,
}: {
  label: ReactNode;
  value: ReactNode;
  of?: string;
  children?: ReactNode;
}) {
  return (
    <div className="relative flex min-w-0 flex-col gap-1.5 rounded-lg border bg-surface p-4">
      <div className="eyebrow">{label}</div>
      <div className="font-semibold text-2xl tracking-tight">
        {value}{' '}
        {of && <span className="whitespace-nowrap font-normal text-faint text-sm tracking-normal">{of}</span>}
      </div>
      <div className="mt-auto space-y-1.5 text-faint text-xs">{children}</div>
    </div>
  );
}

/** Names and values. One whose value is empty is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-5 gap-y-2 p-4 empty:p-2">
      {Object.entries(of)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-faint">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
