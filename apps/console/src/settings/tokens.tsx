import { Badge, Empty, Field, Input, Panel, Select, Table } from '@layover/ui';
import { useInfiniteQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { api, trpc } from '@/api/client.ts';
import type { Role } from '@/api/types.ts';
import type { Fields } from '@/common/form.tsx';
import { Ask } from '@/common/form-dialog.tsx';
import { byCursor, Paged } from '@/common/loaded.tsx';
import { When } from '@/common/time.tsx';
import { useSession, useStatus } from '@/shell/session.tsx';
import { RoleField } from './role-field.tsx';
import { type Secret, ShownOnce } from './shown-once.tsx';

export function Tokens() {
  const { factory, may } = useSession();
  const query = useInfiniteQuery(trpc.tokens.list.infiniteQueryOptions({}, byCursor));
  const pipelines = useStatus().data?.pipelines ?? [];
  const [secret, setSecret] = useState<Secret & { id: string }>();
  async function create(field: Fields) {
    const scope = field('pipeline') ? { factory, pipeline: field('pipeline') } : {};
    const { id, name, token } = await api.tokens.create.mutate({
      name: field('name'),
      role: field('role') as Role,
      expiresInSec: Number(field('days')) * 86_400 || undefined,
      ...scope,
    });
    setSecret({ id, title: `The token ${name}`, text: token });
  }
  async function revoke(id: string) {
    await api.tokens.revoke.mutate({ id });
    if (secret?.id === id) setSecret(undefined);
  }
  return (
    <>
      <ShownOnce secret={secret} />
      <Panel
        title={may('admin') ? 'Everyone’s tokens' : 'Your tokens'}
        actions={
          <Ask
            needs="viewer"
            label="New token"
            button={{ small: true }}
            title="New API token"
            description="For a script, a CI job or your own agent."
            submit="Create"
            onSubmit={create}
          >
            <Field label="Name">
              <Input name="name" required maxLength={100} />
            </Field>
            <RoleField usual="operator" />
            <Field label="Limit it to one pipeline">
              <Select name="pipeline">
                <option value="">No limit</option>
                {pipelines.map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            </Field>
            <Field label="Days until it expires" hint="Leave it empty for never.">
              <Input name="days" type="number" min={1} max={3660} defaultValue={90} />
            </Field>
          </Ask>
        }
      >
        <Paged
          query={query}
          empty={
            <Empty icon={KeyRound} title="No tokens">
              A token lets a program use the API.
            </Empty>
          }
        >
          {(tokens) => (
            <Table
              rows={tokens}
              keyOf={({ id }) => id}
              columns={[
                {
                  name: 'Token',
                  main: true,
                  cell: ({ name, owner, scope }) => (
                    <>
                      <span className="block truncate font-medium">{name}</span>
                      <span className="block truncate text-faint text-xs">
                        {owner ?? 'Made on the Tower’s machine'}
                        {scope && ` · only ${scope.pipeline} in ${scope.factory}`}
                      </span>
                    </>
                  ),
                },
                { name: 'Role', cell: ({ role }) => <Badge>{role}</Badge> },
                {
                  name: 'Last used',
                  wide: true,
                  cell: ({ lastUsedAt }) => (lastUsedAt ? <When at={lastUsedAt} /> : 'Never'),
                },
                {
                  name: 'Expiry',
                  wide: true,
                  cell: ({ expiresAt }) => (expiresAt ? <When at={expiresAt} /> : 'Never'),
                },
                {
                  name: 'Action',
                  end: true,
                  cell: ({ id, name }) => (
                    <Ask
                      needs="viewer"
                      label="Revoke"
                      button={{ small: true }}
                      title={`Revoke ${name}`}
                      description="Whatever uses it is refused from now on."
                      submit="Revoke"
                      look="danger"
                      done="Revoked"
                      onSubmit={() => revoke(id)}
                    />
                  ),
                },
              ]}
            />
          )}
        </Paged>
      </Panel>
    </>
  );
}
