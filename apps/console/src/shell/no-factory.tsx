import { Empty, Panel } from '@layover/ui';
import { Factory } from 'lucide-react';
import { Page } from '@/common/page.tsx';
import { Sentence } from '@/common/sentence.tsx';
import { useSession } from './session.tsx';

export function NoFactory() {
  const { factory, factories } = useSession();
  const [title, advice] = !factory
    ? [
        'This Tower has no factory yet',
        'Write one with `layover init`, then load it with `layover push`. It appears here at once.',
      ]
    : factories.some(({ name }) => name === factory)
      ? [
          `${factory} has no active version`,
          'An admin has to activate the proposed one, on the Factory page.',
        ]
      : [`This Tower has no factory named ${factory}`, 'Choose another in the menu.'];
  return (
    <Page name="Welcome">
      <Panel>
        <Empty icon={Factory} title={title}>
          <Sentence>{advice}</Sentence>
        </Empty>
      </Panel>
    </Page>
  );
}
