import { clsx } from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

const looks = {
  primary: 'border-transparent bg-ink text-surface hover:bg-soft',
  plain: 'border-edge bg-surface text-ink hover:bg-sunken',
  quiet: 'border-transparent text-soft hover:bg-sunken hover:text-ink',
  danger: 'border-edge bg-surface text-bad hover:border-bad hover:bg-bad-wash',
};

export interface ButtonProps extends ComponentProps<'button'> {
  look?: keyof typeof looks;
  small?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
}

export const buttonClass = ({ look = 'plain', small }: Pick<ButtonProps, 'look' | 'small'> = {}) =>
  clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium transition-colors disabled:opacity-50',
    small ? 'h-7 px-2 text-xs' : 'h-9 px-2.5 text-sm sm:h-8',
    looks[look],
  );

/** A busy button ignores clicks but is not disabled, which would drop the keyboard's focus. */
export function Button({
  look,
  small,
  icon: Icon,
  busy,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      aria-busy={busy}
      className={clsx(buttonClass({ look, small }), className)}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function Kbd({ children }: { children: string }) {
  return (
    <kbd
      aria-hidden
      className="hidden min-w-4 rounded-sm border border-current/25 px-1 text-center font-mono font-normal text-[0.625rem] uppercase leading-4 lg:inline-block"
    >
      {children}
    </kbd>
  );
}
