'use client';
import { buttonClass, Field, Input, Skeleton } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { api, messageOf } from '@/api/client.ts';
import { fixed } from '@/api/refresh.ts';
import { type Fields, Form } from '@/common/form.tsx';
import { Sentence } from '@/common/sentence.tsx';
import { Doorway } from './doorway.tsx';
import { NewPassword } from './new-password.tsx';

const wording = {
  setup: { title: 'Create the first admin', submit: 'Create account' },
  invite: { title: 'Join Layover', submit: 'Join' },
  reset: { title: 'Choose a new password', submit: 'Set password' },
};

/** The secret is in the fragment, which reaches no server's log. */
const secret = () => location.hash.slice(1);

async function readLink() {
  if (!secret()) throw new Error('It is cut short. Open all of it, with the part after the #.');
  return api.auth.link.mutate({ secret: secret() });
}

async function accept(field: Fields) {
  await api.auth.accept.mutate({ secret: secret(), email: field('email'), password: field('password') });
  location.replace('/');
}

export function LinkPage() {
  const { data: link, error } = useQuery({ queryKey: ['link'], queryFn: readLink, ...fixed });
  if (error) {
    return (
      <Doorway title="This link does not work" about={<Sentence>{messageOf(error)}</Sentence>}>
        <a href="/login" className={buttonClass()}>
          Go to sign in
        </a>
      </Doorway>
    );
  }
  if (!link) {
    return (
      <Doorway title="Checking your link">
        <Skeleton />
      </Doorway>
    );
  }
  const { title, submit } = wording[link.kind];
  return (
    <Doorway title={title} about={`Your role is ${link.role}. This link works once.`}>
      <Form submit={submit} onSubmit={accept}>
        <Field label="E-mail">
          <Input
            name="email"
            type="email"
            autoComplete="username"
            required
            autoFocus
            defaultValue={link.email ?? ''}
            readOnly={link.email !== null}
          />
        </Field>
        <NewPassword />
      </Form>
    </Doorway>
  );
}
