import { Badge, Checkbox, Empty, Field, Input, Panel } from '@layover/ui';
import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { UsersRound } from 'lucide-react';
import { useState } from 'react';
import { api, trpc } from '@/api/client.ts';
import type { Role } from '@/api/types.ts';
import { Action } from '@/common/action.tsx';
import type { Fields } from '@/common/form.tsx';
import { Ask } from '@/common/form-dialog.tsx';
import { byCursor, Paged } from '@/common/loaded.tsx';
import { When } from '@/common/time.tsx';
import { RoleField } from './role-field.tsx';
import { type Secret, ShownOnce } from './shown-once.tsx';

const small = { small: true };

export function Users() {
  const query = useInfiniteQuery(trpc.users.list.infiniteQueryOptions({}, byCursor));
  const oidc = useQuery(trpc.auth.status.queryOptions()).data?.oidc;
  const [secret, setSecret] = useState<Secret & { email: string }>();
  const showLink =
    (email: string) =>
    ({ link }: { link: string }) =>
      setSecret({ email, title: `Send this link to ${email}`, text: link });
  const invite = (email: string, role: Role) =>
    api.users.invite.mutate({ email, role }).then(showLink(email));
  function add(field: Fields) {
    const [email, role] = [field('email'), field('role') as Role];
    return field('oidc') ? api.users.allow.mutate({ email, role }) : invite(email, role);
  }
  async function remove(user: string) {
    const { email } = await api.users.remove.mutate({ user });
    if (secret?.email === email) setSecret(undefined);
  }
  return (
    <>
      <ShownOnce secret={secret} />
      <Panel
        title="Users and invitations"
        actions={
          <Ask
            label="Invite"
            button={small}
            title="Invite someone"
            description="You get a one-time link to pass on."
            submit="Invite"
            onSubmit={add}
          >
            <Field label="E-mail">
              <Input name="email" type="email" required />
            </Field>
            <RoleField usual="viewer" />
            {oidc && <Checkbox name="oidc">Let them sign in with {oidc.name}, with no link</Checkbox>}
          </Ask>
        }
      >
        <Paged query={query} empty={<Empty icon={UsersRound} title="Nobody has an account" />}>
          {(users) => (
            <ul className="divide-y">
              {users.map(({ id: user, email, role, joined, lastLoginAt, linkExpiresAt }) => (
                <li key={user} className="row flex-wrap">
                  <span className="min-w-0 flex-[1_1_16rem]">
                    <span className="flex items-center gap-2 font-medium">
                      <span className="truncate">{email}</span> <Badge>{role}</Badge>
                    </span>
                    <span className="text-faint text-xs">
                      {lastLoginAt ? (
                        <>
                          Signed in <When at={lastLoginAt} />.
                        </>
                      ) : (
                        'Has not joined yet.'
                      )}{' '}
                      {linkExpiresAt && (
                        <>
                          Their link ends <When at={linkExpiresAt} />.
                        </>
                      )}
                    </span>
                  </span>
                  <span className="flex gap-2">
                    <Ask
                      label="Change role"
                      button={small}
                      title="Change role"
                      description={email}
                      submit="Change"
                      done="Changed"
                      onSubmit={(field) => api.users.setRole.mutate({ user, role: field('role') as Role })}
                    >
                      <RoleField usual={role} />
                    </Ask>
                    {joined ? (
                      <Ask
                        label="Reset password"
                        button={small}
                        title={`Reset the password of ${email}`}
                        description="Their password and logins end, and you get a link that sets a new one."
                        submit="Reset"
                        look="danger"
                        onSubmit={() => api.users.reset.mutate({ user }).then(showLink(email))}
                      />
                    ) : (
                      <Action small run={() => invite(email, role)} done="The old link no longer works">
                        New link
                      </Action>
                    )}
                    <Ask
                      label="Remove"
                      button={small}
                      title={`Remove ${email}`}
                      description="Their logins, links and API tokens end at once."
                      submit="Remove"
                      look="danger"
                      done="Removed"
                      onSubmit={() => remove(user)}
                    />
                  </span>
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </Panel>
    </>
  );
}
