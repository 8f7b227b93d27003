import { Facts, Field, Input, Panel } from '@layover/ui';
import { NewPassword } from '@/accounts/new-password.tsx';
import { api } from '@/api/client.ts';
import { Ask } from '@/common/form-dialog.tsx';
import { useSession } from '@/shell/session.tsx';

export function Account() {
  const { me } = useSession();
  return (
    <Panel
      title="Your account"
      actions={
        me.via === 'login' && (
          <Ask
            needs="viewer"
            label="Change password"
            button={{ small: true }}
            title="Change your password"
            description="You are signed out everywhere else."
            submit="Change"
            done="Your password is changed"
            onSubmit={(field) =>
              api.auth.changePassword.mutate({ current: field('current'), password: field('password') })
            }
          >
            <Field label="Current password">
              <Input name="current" type="password" autoComplete="current-password" required />
            </Field>
            <NewPassword />
          </Ask>
        )
      }
    >
      <Facts
        of={{
          Name: me.name,
          Role: me.role,
          Login: me.via === 'local' && 'None: this Tower runs with --no-auth.',
        }}
      />
    </Panel>
  );
}
