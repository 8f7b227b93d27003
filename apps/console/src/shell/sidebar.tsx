import { Count, cx, Logo, Menu, MenuItem } from '@layover/ui';
import { Check, ChevronsUpDown, Factory, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { usePathname, useRouter } from 'next/navigation';
import { useTheme } from 'next-themes';
import { api } from '@/api/client.ts';
import { useAction } from '@/common/action.tsx';
import { Link } from '@/common/link.tsx';
import { places } from './places.ts';
import { useSession, useWaiting } from './session.tsx';

const chooser = 'flex w-full items-center gap-2 rounded-md px-2.5 py-1.5 text-left hover:bg-sunken';
const themes = [
  { id: 'light', label: 'Light', icon: Sun },
  { id: 'dark', label: 'Dark', icon: Moon },
  { id: 'system', label: 'As the system is', icon: Monitor },
];

export function Sidebar({ onLeave }: { onLeave?(): void }) {
  const { me, factory, factories } = useSession();
  const router = useRouter();
  const { theme, setTheme } = useTheme();
  const waiting = useWaiting().data?.open;
  const section = `/${usePathname().split('/')[1]}`.replace('/runs', '/itineraries');
  const signOut = useAction(() => api.auth.logout.mutate(), 'Signed out');

  function switchTo(name: string) {
    router.push(`${section}?${new URLSearchParams({ factory: name })}`);
    onLeave?.();
  }

  return (
    <nav
      aria-label="Main"
      className="dark flex h-full flex-col gap-3 overflow-y-auto border-r bg-night p-3 text-ink"
    >
      <div className="px-2 pt-0.5">
        <Logo />
      </div>
      {factory && (
        <Menu
          trigger={
            <button type="button" className={cx(chooser, 'mt-1 border')}>
              <span className="min-w-0 flex-1">
                <span className="eyebrow block">Factory</span>
                <span className="block truncate font-medium">{factory}</span>
              </span>
              <ChevronsUpDown className="text-faint" />
            </button>
          }
        >
          {factories.map(({ name }) => (
            <MenuItem key={name} icon={name === factory ? Check : Factory} onSelect={() => switchTo(name)}>
              {name}
            </MenuItem>
          ))}
        </Menu>
      )}
      <ul className="flex-1 space-y-0.5">
        {places.map(({ href, label, icon: Icon }) => (
          <li key={href}>
            <Link
              href={href}
              onClick={onLeave}
              aria-current={href === section ? 'page' : undefined}
              className="flex h-10 items-center gap-2.5 rounded-md px-2.5 font-medium text-soft hover:bg-sunken aria-[current]:bg-sunken aria-[current]:text-ink lg:h-8"
            >
              <Icon className={href === section ? 'text-signal' : 'text-faint'} />
              <span className="flex-1">{label}</span>
              {href === '/inbox' && <Count of={waiting} />}
            </Link>
          </li>
        ))}
      </ul>
      <Menu
        trigger={
          <button type="button" className={chooser}>
            <span className="min-w-0 flex-1">
              <span className="block truncate font-medium">{me.name}</span>
              <span className="eyebrow block">{me.role}</span>
            </span>
            <ChevronsUpDown className="text-faint" />
          </button>
        }
      >
        {themes.map(({ id, label, icon }) => (
          <MenuItem key={id} icon={id === theme ? Check : icon} onSelect={() => setTheme(id)}>
            {label}
          </MenuItem>
        ))}
        {me.via === 'login' && (
          <MenuItem icon={LogOut} onSelect={() => signOut.mutate()}>
            Sign out
          </MenuItem>
        )}
      </Menu>
    </nav>
  );
}
