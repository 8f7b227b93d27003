'use client';
import { Term } from '@layover/ui';
import { Page } from '@/common/page.tsx';
import { useSession } from '@/shell/session.tsx';
import { Notes } from './notes.tsx';

export function LogbookPage() {
  return (
    <Page name="Logbook" title={<Term word="Logbook" />}>
      <Notes key={useSession().factory} />
    </Page>
  );
}
