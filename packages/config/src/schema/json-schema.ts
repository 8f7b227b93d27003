import * as z from 'zod';
import type { KeyPath } from '../findings.ts';
import { fileSchema } from './file.ts';

export interface SchemaNode {
  type?: string | string[];
  description?: string;
  default?: unknown;
  format?: string;
  /** The duration key of which this key is the numeric spelling. */
  spells?: string;
  enum?: string[];
  anyOf?: SchemaNode[];
  items?: SchemaNode;
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | false;
}

let cached: SchemaNode | undefined;

export function jsonSchema(): SchemaNode {
  cached ??= z.toJSONSchema(fileSchema, { io: 'input', target: 'draft-7' }) as SchemaNode;
  return cached;
}

export const branchesOf = (node: SchemaNode): SchemaNode[] => node.anyOf ?? [node];

function childOf(node: SchemaNode, key: string | number): SchemaNode | undefined {
  if (typeof key === 'number') return node.items;
  if (node.properties) return Object.hasOwn(node.properties, key) ? node.properties[key] : undefined;
  return node.additionalProperties || undefined;
}

export const schemaAt = (path: KeyPath): SchemaNode =>
  path.reduce<SchemaNode>(
    (node, key) => branchesOf(node).flatMap((branch) => childOf(branch, key) ?? [])[0] ?? {},
    jsonSchema(),
  );

export const keysOf = (node: SchemaNode): string[] =>
  branchesOf(node).flatMap((branch) => Object.keys(branch.properties ?? {}));

const phrases: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a table',
};

/** What a key takes, in words. */
export function describeType(node: SchemaNode): string {
  if (node.format === 'span') return 'a duration';
  const kinds = branchesOf(node).flatMap(
    (branch) =>
      branch.enum?.map((value) => `"${value}"`) ??
      [branch.type ?? 'object'].flat().map((type) => phrases[type]),
  );
  return kinds.length > 1 ? `${kinds.slice(0, -1).join(', ')} or ${kinds.at(-1)}` : `${kinds[0]}`;
}
