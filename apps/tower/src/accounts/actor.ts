import { roles } from '@layover/db/schema';
import type { Turn } from '../engine/turn.ts';

export type Role = (typeof roles)[number];

export const outranks = (role: Role, other: Role): boolean => roles.indexOf(role) > roles.indexOf(other);

/** The one pipeline that a limited token may trigger and read. */
export interface Scope {
  factory: string;
  pipeline: string;
}

/** The person or service behind a request. */
export interface Actor {
  name: string;
  role: Role;
  user?: { id: string; email: string; hasPassword: boolean };
  scope?: Scope;
  /** The stored login or API token that they showed. The local admin has none. */
  credential?: {
    kind: 'login' | 'token';
    id: string;
    /** Whether signing in gave it. */
    personal: boolean;
    expiresAt: number | null;
  };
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
