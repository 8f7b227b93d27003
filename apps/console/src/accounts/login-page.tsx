'use client';
import { buttonClass, Field, Input, Problem } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api, trpc } from '@/api/client.ts';
import { Form } from '@/common/form.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { useAddress } from '@/common/use-address.ts';
import { Doorway } from './doorway.tsx';
import { explainRefusal } from './oidc-refusals.ts';

/** Only ever a page of this console, whatever the address asked for. */
function ownPage(next = '/'): URL {
  const url = URL.parse(next, location.origin);
  return url?.origin === location.origin ? url : new URL(location.origin);
}

export function LoginPage() {
  const auth = useQuery(trpc.auth.status.queryOptions());
  const [next] = useAddress('next');
  const [refusal] = useAddress('error');
  const me = auth.data?.me;
  useEffect(() => {
    if (me) location.replace(ownPage(next));
  }, [me, next]);

  return (
    <Doorway
      title="Sign in"
      about={
        auth.data?.needsSetup &&
        'This Tower has no admin yet. To create one, open the one-time link that it printed when it started.'
      }
    >
      <Loaded query={auth}>
        {({ oidc }) => (
          <>
            {refusal && <Problem>{explainRefusal(refusal)}</Problem>}
            {oidc && (
              <a
                className={buttonClass()}
                href={`${oidc.path}?${new URLSearchParams({ next: next ?? '/' })}`}
              >
                Continue with {oidc.name}
              </a>
            )}
            <Form
              submit="Sign in"
              onSubmit={(field) =>
                api.auth.login.mutate({ email: field('email'), password: field('password') })
              }
            >
              <Field label="E-mail">
                <Input name="email" type="email" autoComplete="username" required autoFocus />
              </Field>
              <Field label="Password" hint="If you have lost it, an admin can give you a reset link.">
                <Input name="password" type="password" autoComplete="current-password" required />
              </Field>
            </Form>
          </>
        )}
      </Loaded>
    </Doorway>
  );
}
