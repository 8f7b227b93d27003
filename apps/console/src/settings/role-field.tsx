import { Field, Select } from '@layover/ui';
import type { Role } from '@/api/types.ts';
import { roles, useSession } from '@/shell/session.tsx';

export function RoleField({ usual }: { usual: Role }) {
  const { may } = useSession();
  return (
    <Field
      label="Role"
      hint="A viewer reads. An operator also runs and answers. An admin also activates versions, extends rails and manages users."
    >
      <Select name="role" defaultValue={usual}>
        {roles.filter(may).map((role) => (
          <option key={role}>{role}</option>
        ))}
      </Select>
    </Field>
  );
}
