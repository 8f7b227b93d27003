import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, washOf } from './tone.ts';

interface Props {
  tone: Tone;
  icon: LucideIcon;
  title: ReactNode;
  children?: ReactNode;
  action?: ReactNode;
}

export function Banner({ tone, icon: Icon, title, children, action }: Props) {
  return (
    <div role="status" className={clsx('flex items-center gap-3 border-b px-4 py-2 lg:px-8', washOf[tone])}>
      <Icon />
      <p className="wrap-anywhere min-w-0 flex-1">
        <strong className="font-semibold">{title}</strong> <span className="text-soft">{children}</span>
      </p>
      {action}
    </div>
  );
}
