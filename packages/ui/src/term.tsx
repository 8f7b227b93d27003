'use client';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { glossary } from './glossary.ts';

/** Explains its text on hover, on focus and, for a phone, on a tap. */
export function Explained({ as, children }: { as: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <Tooltip.Provider delayDuration={200}>
      <Tooltip.Root open={open} onOpenChange={setOpen}>
        <Tooltip.Trigger
          type="button"
          className="relative cursor-help underline decoration-track decoration-dotted decoration-1 underline-offset-3 [text-transform:inherit]"
          onClick={(event) => {
            event.preventDefault();
            setOpen(true);
          }}
        >
          {children}
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content
            sideOffset={6}
            collisionPadding={12}
            className="z-50 max-w-64 rounded-md bg-ink px-2.5 py-1.5 text-surface text-xs shadow-float"
          >
            {as}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}

export function Term({ word, children }: { word: keyof typeof glossary; children?: ReactNode }) {
  return <Explained as={glossary[word]}>{children ?? word}</Explained>;
}
