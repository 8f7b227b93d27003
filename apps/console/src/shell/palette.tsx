import { type Command, CommandPalette } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { ArrowRight, Bot, Factory, OctagonX, PlaneTakeoff, Route } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { trpc } from '@/api/client.ts';
import { agentPath } from '@/common/link.tsx';
import { useDebounced } from '@/common/use-debounced.ts';
import { places } from './places.ts';
import { useSession, useStatus } from './session.tsx';
import { openTrigger, waysIn } from './trigger-dialog.tsx';

export function Palette({ onClose, onGroundStop }: { onClose(): void; onGroundStop(): void }) {
  const { factory, factories, may, within } = useSession();
  const router = useRouter();
  const [typed, setTyped] = useState('');
  const text = typed.trim();
  const search = useDebounced(text, 120) || undefined;
  const status = useStatus().data;
  const agents = useQuery(trpc.agents.list.queryOptions({ factory })).data?.items ?? [];
  const found = useQuery(trpc.itineraries.list.queryOptions({ factory, search, limit: 6 })).data?.items ?? [];

  const link = (group: string, label: string, icon: Command['icon'], href: string): Command => ({
    id: href,
    group,
    label,
    icon,
    run: () => router.push(within(href)),
  });
  const action = (label: string, icon: Command['icon'], run: () => void): Command => ({
    id: label,
    group: 'Do',
    label,
    icon,
    run,
  });
  const commands = [
    ...places.map(({ label, icon, href }) => link('Go to', label, icon, href)),
    ...(status && may('operator')
      ? [
          ...waysIn(status).map((name) => action(`Trigger ${name}`, PlaneTakeoff, () => openTrigger(name))),
          action('Ground Stop', OctagonX, onGroundStop),
        ]
      : []),
    ...found.map(({ id, title }) => link('Itineraries', title, Route, `/itineraries/${id}`)),
    ...agents.map(({ name }) => link('Agents', name, Bot, agentPath(name))),
    ...factories
      .filter(({ name }) => name !== factory)
      .map(({ name }) => link('Factories', name, Factory, `/?factory=${encodeURIComponent(name)}`)),
  ].filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
  const [, kind] = /^(itn|run|flt)_\w+$/.exec(text) ?? [];
  if (kind)
    commands.unshift(link('Go to', text, ArrowRight, `/${kind === 'run' ? 'runs' : 'itineraries'}/${text}`));

  return <CommandPalette commands={commands} search={typed} onSearch={setTyped} onClose={onClose} />;
}
