import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { slug } from 'github-slugger';
import { marked, type Token } from 'marked';

export const root = fileURLToPath(new URL('../../../..', import.meta.url));

export function parsePage(markdown: string) {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  const all = (...types: string[]): any[] => tokens.filter(({ type }) => types.includes(type));
  return {
    blocks: (...languages: string[]): string[] =>
      all('code').flatMap(({ lang, text }) => (languages.includes(lang ?? '') ? text : [])),
    spans: all('codespan').map(({ text }): string => text),
    links: all('link', 'image').map(({ href }): string => href),
    anchors: all('heading').map(({ text }) => slug(text)),
  };
}

export type Page = ReturnType<typeof parsePage>;

export const readPage = (path: string): Page => parsePage(readFileSync(join(root, path), 'utf8'));

const under = (folder: string, name: RegExp) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => name.test(path) && !path.includes('node_modules'))
    .map((path) => join(folder, path));

/** Every page that is written for people, by its path from the root. */
export const pagePaths = [
  ...readdirSync(root).filter((name) => name.endsWith('.md')),
  ...under('docs', /\.md$/),
  ...under('examples', /README\.md$/),
];

/** The lines of a page's shell blocks. */
export const shellLines = (page: Page): string[] =>
  page.blocks('sh', 'bash', 'shell', '').flatMap((block) => block.replaceAll('\\\n', ' ').split('\n'));
