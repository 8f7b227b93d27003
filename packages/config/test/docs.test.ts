import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { checkSource } from '../src/index.ts';
import { branchesOf, describeType, jsonSchema, type SchemaNode } from '../src/schema/json-schema.ts';
import { sourceOf } from './factories.ts';

// After a change to the schema, write the docs again with: npx vitest run packages/config/test/docs -u

const inDocs = (name: string) => fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url));
const page = readFileSync(inDocs('configuration.md'), 'utf8');

/** A section for each table at or below `path`. A table that was shown before is not repeated. */
function sections(node: SchemaNode, path: string, shown = new Set<string>()): string[] {
  const holder = branchesOf(node).find((branch) => branch.type === 'object') ?? node;
  const { properties = {} } = holder.items ?? (holder.additionalProperties || holder);
  const keys = Object.entries(properties);
  if (keys.length === 0 || shown.has(JSON.stringify(properties))) return [];
  shown.add(JSON.stringify(properties));
  const table = holder.additionalProperties ? `${path}.NAME` : path;
  const rows = keys
    .filter(([, key]) => !key.spells)
    .map(([name, key]) => {
      const names = [name, ...keys.filter(([, other]) => other.spells === name).map(([other]) => other)];
      const fallback = key.default === undefined ? '' : `\`${JSON.stringify(key.default)}\``;
      const type =
        (key.items?.enum ?? key.anyOf?.[1]?.items?.enum) ? `${describeType(key)} of them` : describeType(key);
      return `| \`${names.join('`, `')}\` | ${type} | ${fallback} | ${key.description} |`;
    });
  const heading = holder.items ? `[[${table}]]` : `[${table}]`;
  return [
    [
      `### \`${heading}\``,
      '',
      node.description,
      '',
      '| Key | Takes | Default | Meaning |',
      '|---|---|---|---|',
      ...rows,
    ].join('\n'),
    ...keys.flatMap(([name, key]) => sections(key, `${table}.${name}`, shown)),
  ];
}

test('the key tables are current', async () => {
  const shown = new Set<string>();
  const tables = Object.entries(jsonSchema().properties!).flatMap(([name, node]) =>
    sections(node, name, shown),
  );
  const current = page.replace(
    /(?<=<!-- Generated from the schema. -->\n).*/s,
    () => `\n${tables.join('\n\n')}\n`,
  );
  await expect(current).toMatchFileSnapshot(inDocs('configuration.md'));
});

test('the JSON Schema for editors is current', async () => {
  const forEditors = (key: string, value: unknown) =>
    key === 'spells' || value === 'span' ? undefined : value;
  await expect(`${JSON.stringify(jsonSchema(), forEditors, 2)}\n`).toMatchFileSnapshot(
    inDocs('layover.schema.json'),
  );
});

test('the examples on the page make one valid factory', () => {
  const toml = [...page.matchAll(/```toml\n(.*?)```/gs)].map(([, text]) => text).join('\n');
  expect(checkSource(sourceOf(toml, { 'developer.md': 'Work.' })).findings).toEqual([]);
});
