/** Plain text, or the dotted path of a field. */
export type TemplatePart = string | { path: string };

const token = /\{\{|\}\}|\{([\w-]+(?:\.[\w-]+)*)\}|[{}]|[^{}]+/g;

/** Reads `Fix #{issue.number}`, where `{{` and `}}` are plain braces. Undefined if any other brace is left. */
export function parseTemplate(template: string): TemplatePart[] | undefined {
  const parts: TemplatePart[] = [];
  for (const [text, path] of template.matchAll(token)) {
    if (text === '{' || text === '}') return undefined;
    parts.push(path ? { path } : text.replace(/^([{}])\1$/, '$1'));
  }
  return parts;
}
