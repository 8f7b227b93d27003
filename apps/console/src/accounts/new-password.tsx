import { Field, Input } from '@layover/ui';

export function NewPassword() {
  return (
    <Field label="New password" hint="At least 10 characters.">
      <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
    </Field>
  );
}
