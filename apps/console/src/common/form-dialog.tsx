import { Button, type ButtonProps, Dialog } from '@layover/ui';
import { type ReactNode, useState } from 'react';
import type { Role } from '@/api/types.ts';
import { useSession } from '@/shell/session.tsx';
import { Form, type FormProps } from './form.tsx';

interface Props extends Omit<FormProps, 'beside'> {
  title: string;
  description: ReactNode;
}

export function FormDialog({ title, description, onClose, onSubmit, ...form }: Props & { onClose(): void }) {
  return (
    <Dialog title={title} description={description} onClose={onClose}>
      <Form
        {...form}
        onSubmit={(field) => onSubmit(field).then(onClose)}
        beside={
          <Button look="quiet" onClick={onClose}>
            Not now
          </Button>
        }
      />
    </Dialog>
  );
}

interface AskProps extends Props {
  label: string;
  button?: ButtonProps;
  needs?: Role;
}

/** A button that asks before it acts. Someone whose role is too low does not see it. */
export function Ask({ label, button, needs = 'operator', ...dialog }: AskProps) {
  const [openedTo, openTo] = useState<string>();
  // A live page can put another action in this place, which an open dialog must not turn into.
  if (openedTo && openedTo !== dialog.submit) openTo(undefined);
  if (!useSession().may(needs)) return null;
  return (
    <>
      <Button {...button} onClick={() => openTo(dialog.submit)}>
        {label}
      </Button>
      {openedTo && <FormDialog {...dialog} onClose={() => openTo(undefined)} />}
    </>
  );
}
