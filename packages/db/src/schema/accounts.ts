import { boolean, index, integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from './columns.ts';

/** Each may do all that those before it may. */
export const roles = ['viewer', 'operator', 'admin'] as const;

export const users = pgTable('users', {
  id: text().primaryKey(),
  /** In lower case. */
  email: text().notNull().unique(),
  role: text({ enum: roles }).notNull(),
  passwordHash: text(),
  /** Who they were at the OIDC provider when they first signed in there. */
  oidc: jsonb().$type<{ issuer: string; subject: string }>(),
  createdAt: instant().notNull(),
  /** Null until they have accepted their invitation or signed in. */
  lastLoginAt: instant(),
});

const user = () => text().references(() => users.id, { onDelete: 'cascade' });

export const logins = pgTable(
  'logins',
  { idHash: text().primaryKey(), userId: user().notNull(), expiresAt: instant().notNull() },
  (table) => [index().on(table.userId), index().on(table.expiresAt)],
);

/** One-time links that set a password. */
export const links = pgTable('links', {
  /** The user's id or, for a first-admin link, the Tower's: a new link replaces the last. */
  id: text().primaryKey(),
  kind: text({ enum: ['setup', 'invite', 'reset'] }).notNull(),
  secretHash: text().notNull().unique(),
  userId: user(),
  /** The admin who has seen the link. It goes when they do. */
  issuerId: user(),
  expiresAt: instant().notNull(),
});

export const apiTokens = pgTable(
  'api_tokens',
  {
    id: text().primaryKey(),
    secretHash: text().notNull().unique(),
    name: text().notNull(),
    /** Null for one made with the local token. */
    userId: user(),
    role: text({ enum: roles }).notNull(),
    scope: jsonb().$type<{ factory: string; pipeline: string }>(),
    /** Whether it was given in exchange for a password, and so ends with that password. */
    fromPassword: boolean().notNull(),
    createdAt: instant().notNull(),
    expiresAt: instant(),
    lastUsedAt: instant(),
  },
  (table) => [index().on(table.userId)],
);

export const loginAttempts = pgTable(
  'login_attempts',
  { keyHash: text().primaryKey(), count: integer().notNull(), until: instant().notNull() },
  (table) => [index().on(table.until)],
);
