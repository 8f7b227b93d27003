'use client';
import { clsx } from 'clsx';
import { Switch as Radix } from 'radix-ui';
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useId } from 'react';

// Phones zoom in on a control whose text is under 16 px.
const control =
  'min-w-0 rounded-md border border-edge bg-surface px-2.5 text-[1rem] text-ink -outline-offset-1 sm:text-sm';

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <input className={clsx(control, 'h-9 sm:h-8', className)} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<'select'>) {
  return <select className={clsx(control, 'h-9 max-w-full sm:h-8', className)} {...rest} />;
}

/** Ctrl+Enter or ⌘+Enter submits its form. */
export function Textarea({ className, ...rest }: ComponentProps<'textarea'>) {
  return (
    <textarea
      rows={4}
      className={clsx(control, 'block w-full py-2', className)}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
      }}
      {...rest}
    />
  );
}

export function Checkbox({ children, ...rest }: ComponentProps<'input'>) {
  return (
    <label className="flex items-start gap-2">
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-ink" {...rest} />
      {children && <span className="wrap-anywhere min-w-0">{children}</span>}
    </label>
  );
}

export function Switch(props: ComponentProps<typeof Radix.Root>) {
  return (
    <Radix.Root
      className="h-5 w-8.5 shrink-0 rounded-full bg-track p-0.5 transition-colors disabled:opacity-50 data-[state=checked]:bg-ink"
      {...props}
    >
      <Radix.Thumb className="block size-4 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-3.5" />
    </Radix.Root>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactElement<ComponentProps<'input'>>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="wrap-anywhere text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
