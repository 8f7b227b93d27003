'use client';
import { Command as Cmdk } from 'cmdk';
import { type LucideIcon, Search } from 'lucide-react';
import { overlayClass, windowClass } from './dialog.tsx';

export interface Command {
  id: string;
  group: string;
  label: string;
  icon: LucideIcon;
  run(): void;
}

interface Props {
  commands: Command[];
  search: string;
  onSearch(text: string): void;
  onClose(): void;
}

export function CommandPalette({ commands, search, onSearch, onClose }: Props) {
  const groups = [...new Set(commands.map(({ group }) => group))];
  return (
    <Cmdk.Dialog
      open
      loop
      onOpenChange={onClose}
      shouldFilter={false}
      label="Command palette"
      overlayClassName={overlayClass}
      contentClassName={windowClass}
    >
      <div className="flex items-center gap-3 border-b px-4 text-faint">
        <Search />
        <Cmdk.Input
          value={search}
          onValueChange={onSearch}
          placeholder="Go to a page, find an itinerary, paste an id…"
          className="h-12 min-w-0 flex-1 text-base text-ink outline-none"
        />
      </div>
      <Cmdk.List className="max-h-96 overflow-y-auto p-2">
        <Cmdk.Empty className="p-6 text-center text-faint">Nothing matches.</Cmdk.Empty>
        {groups.map((group) => (
          <Cmdk.Group key={group} heading={<span className="eyebrow block px-2 pt-2 pb-1">{group}</span>}>
            {commands
              .filter((command) => command.group === group)
              .map(({ id, label, icon: Icon, run }) => (
                <Cmdk.Item
                  key={id}
                  value={id}
                  onSelect={() => {
                    onClose();
                    run();
                  }}
                  className="flex cursor-pointer items-center gap-3 rounded-md p-2 data-[selected=true]:bg-sunken"
                >
                  <Icon className="text-faint" />
                  <span className="truncate">{label}</span>
                </Cmdk.Item>
              ))}
          </Cmdk.Group>
        ))}
      </Cmdk.List>
    </Cmdk.Dialog>
  );
}
