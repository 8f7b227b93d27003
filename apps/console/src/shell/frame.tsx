import { Button, buttonClass, Count, Drawer, Kbd } from '@layover/ui';
import { Inbox, Menu, OctagonX, PlaneTakeoff, Search } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Link } from '@/common/link.tsx';
import { useHotkey } from '@/common/use-hotkey.ts';
import { Banners } from './banners.tsx';
import { GroundStopDialog } from './ground-stop-dialog.tsx';
import { NoFactory } from './no-factory.tsx';
import { Palette } from './palette.tsx';
import { useSession, useStatus, useWaiting } from './session.tsx';
import { Sidebar } from './sidebar.tsx';
import { openTrigger, TriggerDialog } from './trigger-dialog.tsx';

export function Frame({ unreachable, children }: { unreachable: boolean; children: ReactNode }) {
  const { may, factory, factories } = useSession();
  const status = useStatus().data;
  const path = usePathname();
  const [open, setOpen] = useState<'menu' | 'palette' | 'ground-stop'>();
  const close = () => setOpen(undefined);
  const operates = may('operator') && status !== undefined;
  useHotkey('mod+k', () => setOpen('palette'));
  useHotkey(operates ? 't' : undefined, () => openTrigger());
  const active = factories.some((each) => each.name === factory && each.active);
  const shown =
    active || /^\/(inbox|settings|runs\/|itineraries\/)/.test(path) || (factory && path === '/factory');

  return (
    <div className="lg:pl-56">
      <a href="#main" className={`${buttonClass()} fixed top-2 left-2 z-50 not-focus:sr-only`}>
        Skip to the page
      </a>
      <div className="fixed inset-y-0 left-0 hidden w-56 lg:block">
        <Sidebar />
      </div>
      <header>
        <div className="flex h-13 items-center gap-1.5 border-b px-2 sm:gap-2 lg:px-8">
          <Button
            look="quiet"
            icon={Menu}
            aria-label="Menu"
            className="lg:hidden"
            onClick={() => setOpen('menu')}
          />
          <Link href="/inbox" className={`${buttonClass({ look: 'quiet' })} lg:hidden`}>
            <Inbox />
            <span className="sr-only">Inbox</span>
            <Count of={useWaiting().data?.open} />
          </Link>
          <Button
            look="quiet"
            icon={Search}
            className="mr-auto lg:-ml-2.5"
            onClick={() => setOpen('palette')}
          >
            <span className="font-normal max-sm:sr-only">Search or jump to…</span>
            <Kbd>{/Mac/.test(navigator.userAgent) ? '⌘ K' : 'Ctrl K'}</Kbd>
          </Button>
          {operates && !status.groundStop && (
            <Button look="danger" icon={OctagonX} onClick={() => setOpen('ground-stop')}>
              <span className="max-sm:sr-only">Ground Stop</span>
            </Button>
          )}
          {operates && (
            <Button look="primary" icon={PlaneTakeoff} aria-keyshortcuts="t" onClick={() => openTrigger()}>
              Trigger <Kbd>t</Kbd>
            </Button>
          )}
        </div>
        <Banners unreachable={unreachable} />
      </header>
      <main
        id="main"
        tabIndex={-1}
        className="mx-auto flex max-w-360 flex-col gap-4 p-4 pb-12 outline-none lg:px-8 lg:pt-6"
      >
        {shown ? children : <NoFactory />}
      </main>
      {open === 'menu' && (
        <Drawer title="Menu" onClose={close}>
          <Sidebar onLeave={close} />
        </Drawer>
      )}
      {open === 'palette' && <Palette onClose={close} onGroundStop={() => setOpen('ground-stop')} />}
      {open === 'ground-stop' && <GroundStopDialog onClose={close} />}
      {operates && <TriggerDialog status={status} />}
    </div>
  );
}
