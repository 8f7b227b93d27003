import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { tools } from '../src/tools.ts';

// After a change to the registry, write the page again with: npx vitest run packages/mcp/test/docs -u

const page = fileURLToPath(new URL('../../../docs/tools.md', import.meta.url));

function takes({ type, enum: choices, maxLength }: z.core.JSONSchema.JSONSchema): string {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (type === 'string') return maxLength ? `Up to ${maxLength.toLocaleString('en')} characters` : 'Text';
  return type === 'boolean' ? '`true`, `false`' : `${type ?? 'JSON'}`;
}

function argumentsOf(input: z.ZodType): string {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  const rows = Object.entries<any>(properties).map(
    ([name, node]) =>
      `| \`${name}\` | ${required.includes(name) ? 'Yes' : 'No'} | ${takes(node)} | ${node.description ?? ''} |`,
  );
  if (rows.length === 0) return 'It takes no arguments.';
  return ['| Argument | Required | Takes | Meaning |', '|---|---|---|---|', ...rows].join('\n');
}

test('the page of agent tools is current', async () => {
  const sections = Object.entries(tools).map(
    ([name, { description, input }]) => `\n## \`${name}\`\n\n${description}\n\n${argumentsOf(input)}\n`,
  );
  const mark = '<!-- Generated from the registry. -->\n';
  const [introduction] = readFileSync(page, 'utf8').split(mark);
  await expect(introduction + mark + sections.join('')).toMatchFileSnapshot(page);
});
