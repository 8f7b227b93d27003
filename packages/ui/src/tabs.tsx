'use client';
import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';

interface Props {
  /** An unknown one stands for the first. */
  value: string | undefined;
  onChange(value: string): void;
  tabs: { id: string; label: string; content: ReactNode }[];
}

export function Tabs({ value, onChange, tabs }: Props) {
  const chosen = tabs.find(({ id }) => id === value) ?? tabs[0];
  return (
    <Radix.Root value={chosen?.id} onValueChange={onChange} className="min-w-0">
      <Radix.List className="mb-4 flex gap-4 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] sm:gap-5">
        {tabs.map(({ id, label }) => (
          <Radix.Trigger
            key={id}
            value={id}
            className="whitespace-nowrap border-transparent border-b-2 py-2 font-medium text-faint -outline-offset-2 hover:text-ink data-[state=active]:border-ink data-[state=active]:text-ink"
          >
            {label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {tabs.map(({ id, content }) => (
        <Radix.Content key={id} value={id} className="space-y-4">
          {content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
