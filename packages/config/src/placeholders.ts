export const placeholders = [
  'model',
  'effort',
  'context',
  'name',
  'args',
  'mcp',
  'prompt',
  'payload',
  'dir',
  'conversation',
] as const;
export type Placeholder = (typeof placeholders)[number];

/** A word in braces, in an argument of a runner's command. `${name}` belongs to a shell script, and is none. */
export const inBraces = /(?<!\$)\{(\w+)\}/g;

export const isPlaceholder = (name: string): name is Placeholder =>
  placeholders.includes(name as Placeholder);
