import { buttonClass } from '@layover/ui';
import { Doorway } from '@/accounts/doorway.tsx';

export default function NotFound() {
  return (
    <Doorway title="There is no such page" about="The address may be mistyped, or cut short.">
      <a href="/" className={buttonClass({ look: 'primary' })}>
        Go to the Overview
      </a>
    </Doorway>
  );
}
