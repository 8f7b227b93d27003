import { LayoverError } from '../errors.ts';
import { type Actor, outranks, type Role } from './actor.ts';
import { outOfScope } from './scope.ts';

export function requireRole(actor: Actor | undefined, role: Role, { limitedTokens = false } = {}): Actor {
  if (!actor) {
    throw new LayoverError(
      'unauthorized',
      'This needs a login or a valid token. Run `layover login`, or set LAYOVER_API_TOKEN.',
    );
  }
  if (actor.scope && !limitedTokens) throw outOfScope(actor.scope);
  if (outranks(role, actor.role)) {
    throw new LayoverError(
      'forbidden',
      `This needs the ${role} role, and yours is ${actor.role}. Ask an admin.`,
    );
  }
  return actor;
}
