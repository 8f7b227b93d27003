import { Button, type ButtonProps, Problem, toast } from '@layover/ui';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { messageOf } from '@/api/client.ts';
import { refreshNow } from '@/api/refresh.ts';
import { Sentence } from './sentence.tsx';
import { toastError } from './toast-error.ts';

/** Gives a field's text by its name, or '' if it is empty or unticked. */
export type Fields = (name: string) => string;

export interface FormProps {
  submit: string;
  onSubmit(field: Fields): Promise<unknown>;
  /** Said once it has worked. */
  done?: string;
  look?: ButtonProps['look'];
  /** More buttons. */
  beside?: ReactNode;
  children?: ReactNode;
}

/** A refusal is shown in place, and what was typed stays. */
export function Form({ submit, onSubmit, done, look = 'primary', beside, children }: FormProps) {
  const { mutate, isPending, error } = useMutation({
    async mutationFn(form: HTMLFormElement) {
      const data = new FormData(form);
      await onSubmit((name) => String(data.get(name) ?? ''));
      if (done) toast.success(done);
    },
    onError(cause, form) {
      // The page has moved on, as when someone else acted first, so there is no place left to say it.
      if (!form.isConnected) toastError(cause);
    },
    onSettled: () => void refreshNow(),
  });
  return (
    <form
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!isPending) mutate(event.currentTarget);
      }}
    >
      {children}
      {error && (
        <Problem>
          <Sentence>{messageOf(error)}</Sentence>
        </Problem>
      )}
      <div className="flex flex-wrap gap-2">
        <Button type="submit" look={look} busy={isPending}>
          {submit}
        </Button>
        {beside}
      </div>
    </form>
  );
}
