import type { Turn } from '../engine/turn.ts';

/** Each may do all that those before it may. */
export const roles = ['viewer', 'operator', 'admin'] as const;
export type Role = (typeof roles)[number];

/** The person or service behind a request. */
export interface Actor {
  name: string;
  role: Role;
}

/** Whoever can read the data folder, and so the local token. */
export const localAdmin: Actor = { name: 'local', role: 'admin' };

interface About {
  factory?: string | null;
  subject?: string;
  detail?: Record<string, unknown>;
}

/** Records who made a change, in the change's own transaction. */
export function audit(turn: Turn, actor: Pick<Actor, 'name'>, action: string, about: About = {}): void {
  const { factory = null, subject = null, detail = null } = about;
  turn.records.audit.push({
    id: turn.id('aud'),
    at: turn.now,
    actor: actor.name,
    action,
    factory,
    subject,
    detail,
  });
}
