import { useQuery } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useEffect } from 'react';
import { trpc } from '@/api/client.ts';
import type { Me, Outputs, Role } from '@/api/types.ts';
import { setAddress, useAddress } from '@/common/use-address.ts';

export const roles: Role[] = ['viewer', 'operator', 'admin'];
const remembered = 'layover-factory';

type Factories = Outputs['factories']['list']['items'];

interface Session {
  me: Me;
  may(role: Role): boolean;
  factories: Factories;
  /** Undefined on a Tower that has none. */
  factory: string | undefined;
  /** Adds a factory to an address, where the Tower has several. It is the chosen one by default. */
  within(href: string, factory?: string): string;
}

const Context = createContext<Session | null>(null);

export function SessionProvider({
  me,
  factories,
  children,
}: {
  me: Me;
  factories: Factories;
  children: ReactNode;
}) {
  const [named] = useAddress('factory');
  const usual =
    factories.find(({ name }) => name === localStorage.getItem(remembered)) ??
    factories.find(({ active }) => active) ??
    factories[0];
  const factory = named ?? usual?.name;
  useEffect(() => {
    if (named) localStorage.setItem(remembered, named);
    // Another tab may choose another factory, and this one must not follow it.
    else if (factories.length > 1) setAddress({ factory });
  }, [named, factory, factories.length]);

  function within(href: string, name = factory): string {
    const url = new URL(href, location.origin);
    if (name && factories.length > 1 && !url.searchParams.has('factory'))
      url.searchParams.set('factory', name);
    return url.pathname + url.search;
  }
  const may = (role: Role) => roles.indexOf(me.role) >= roles.indexOf(role);
  return <Context value={{ me, may, factories, factory, within }}>{children}</Context>;
}

export function useSession(): Session {
  const session = use(Context);
  if (!session) throw new Error('This component belongs inside the shell.');
  return session;
}

export function useStatus() {
  const { factory } = useSession();
  return useQuery(trpc.factories.status.queryOptions({ factory }, { enabled: factory !== undefined }));
}

/** The newest open items of all factories, and their count. */
export const useWaiting = () => useQuery(trpc.inbox.list.queryOptions({ limit: 5 }));

/** For a page whose id decides the factory, so that the banners and the Ground Stop are that factory's. */
export function useFactoryOf(name: string | undefined): void {
  const { factory } = useSession();
  useEffect(() => {
    if (name && name !== factory) setAddress({ factory: name });
  }, [name, factory]);
}
