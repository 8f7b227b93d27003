import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="flex flex-col items-center gap-1 px-6 py-9 text-center">
      <span className="mb-2 rounded-full border border-edge border-dashed p-2.5 text-faint">
        <Icon />
      </span>
      <p className="font-semibold">{title}</p>
      {children && <p className="wrap-anywhere max-w-md text-balance text-faint">{children}</p>}
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

export function Skeleton() {
  return (
    <div role="status" aria-label="Loading" className="animate-pulse space-y-4 p-4">
      {['w-2/5', 'w-4/5', 'w-3/5'].map((width) => (
        <div key={width} className={`h-4 rounded bg-line ${width}`} />
      ))}
    </div>
  );
}

export function Problem({ children }: { children: ReactNode }) {
  return (
    <p role="alert" className="flex gap-2 rounded-md bg-bad-wash p-2.5 text-bad">
      <CircleAlert className="mt-0.5" />
      <span className="wrap-anywhere min-w-0 whitespace-pre-wrap">{children}</span>
    </p>
  );
}
