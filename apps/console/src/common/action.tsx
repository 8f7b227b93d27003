import { Button, type ButtonProps, Kbd, toast } from '@layover/ui';
import { useMutation } from '@tanstack/react-query';
import { refreshNow } from '@/api/refresh.ts';
import type { Role } from '@/api/types.ts';
import { useSession } from '@/shell/session.tsx';
import { toastError } from './toast-error.ts';
import { useHotkey } from './use-hotkey.ts';

/** Does something, says how it went, and brings the page up to date. */
export function useAction(run: () => Promise<unknown>, done: string) {
  return useMutation({
    mutationFn: run,
    onMutate: () => done,
    onSuccess: (_result, _input, message) => void toast.success(message),
    onError: toastError,
    onSettled: refreshNow,
  });
}

interface Props extends ButtonProps {
  run(): Promise<unknown>;
  done: string;
  needs?: Role;
  hotkey?: string;
}

/** A button that acts at once. Someone whose role is too low does not see it. */
export function Action({ run, done, needs = 'operator', hotkey, children, ...button }: Props) {
  const allowed = useSession().may(needs);
  const { mutate, isPending } = useAction(run, done);
  useHotkey(allowed && !isPending ? hotkey : undefined, mutate);
  if (!allowed) return null;
  return (
    // The second half of a double click could land on the next item's button.
    <Button
      busy={isPending}
      onClick={({ detail }) => detail < 2 && mutate()}
      aria-keyshortcuts={hotkey}
      {...button}
    >
      {children}
      {hotkey && <Kbd>{hotkey}</Kbd>}
    </Button>
  );
}
