'use client';
import { Toaster as Sonner } from 'sonner';

export { toast } from 'sonner';

export function Toaster() {
  return (
    <Sonner
      toastOptions={{
        unstyled: true,
        classNames: {
          toast:
            'wrap-anywhere flex w-full items-center gap-2.5 rounded-lg border bg-surface p-3 font-sans text-ink text-sm shadow-float',
          icon: 'relative shrink-0',
          success: '[&_svg]:text-good',
          error: '[&_svg]:text-bad',
        },
      }}
    />
  );
}
