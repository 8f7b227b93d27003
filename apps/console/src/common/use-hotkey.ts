import { useEffect, useEffectEvent } from 'react';

const typing = 'input:not([type=checkbox]), textarea, select, [role=dialog], [role=menu]';

/** A single key, which does nothing while someone types or a dialog is open. `mod+k` works anywhere. */
export function useHotkey(key: string | undefined, run: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const mod = event.metaKey || event.ctrlKey;
    if (`${mod ? 'mod+' : ''}${event.key}` !== key || event.altKey || event.repeat) return;
    if (!mod && (event.target as Element).closest(typing)) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    if (!key) return;
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [key]);
}
