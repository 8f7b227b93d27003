'use client';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';

export const overlayClass = 'fixed inset-0 z-40 bg-night/55';
export const windowClass =
  'fixed inset-x-3 top-[8dvh] z-50 mx-auto max-h-[84dvh] max-w-lg animate-arrive overflow-y-auto rounded-xl border bg-surface shadow-float outline-none';

interface Props {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/** Radix gives the focus back only to a trigger of its own. */
function useFocusReturn() {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return () => opener?.focus();
}

/** Open for as long as it is rendered. A stray click outside does not close it, and so loses no typing. */
export function Dialog({ title, description, onClose, children }: Props & { description: ReactNode }) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={overlayClass} />
        <Radix.Content
          className={`${windowClass} p-5`}
          onCloseAutoFocus={useFocusReturn()}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <Radix.Title className="wrap-anywhere pr-8 font-semibold text-base">{title}</Radix.Title>
          <Radix.Description className="wrap-anywhere mt-1 mb-4 text-soft">{description}</Radix.Description>
          {children}
          <Button
            look="quiet"
            small
            icon={X}
            aria-label="Close"
            className="absolute top-4 right-3"
            onClick={onClose}
          />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function Drawer({ title, onClose, children }: Props) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={overlayClass} />
        <Radix.Content
          aria-describedby={undefined}
          onCloseAutoFocus={useFocusReturn()}
          className="fixed inset-y-0 left-0 z-50 w-64 shadow-float outline-none"
        >
          <Radix.Title className="sr-only">{title}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
