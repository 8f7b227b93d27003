'use client';
import { Tabs } from '@layover/ui';
import { Page } from '@/common/page.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useSession } from '@/shell/session.tsx';
import { Account } from './account.tsx';
import { Audit } from './audit.tsx';
import { Tokens } from './tokens.tsx';
import { Towers } from './towers.tsx';
import { Users } from './users.tsx';

export function SettingsPage() {
  const [tab, setTab] = useAddress('tab');
  const { may } = useSession();
  const tabs = [
    { id: 'users', label: 'Users', content: <Users />, shown: may('admin') },
    { id: 'tokens', label: 'API tokens', content: <Tokens />, shown: true },
    { id: 'towers', label: 'Towers', content: <Towers />, shown: true },
    { id: 'audit', label: 'Audit log', content: <Audit />, shown: may('admin') },
    { id: 'account', label: 'Account', content: <Account />, shown: true },
  ];
  return (
    <Page name="Settings">
      <Tabs value={tab} onChange={setTab} tabs={tabs.filter(({ shown }) => shown)} />
    </Page>
  );
}
