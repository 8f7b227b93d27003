import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultPath } from '../../src/rehearsal/default-path.rules.ts';

/** The agents that run, with each flight waking its receiver. An edge is "ab", or "ab+" if it joins. */
function walk(specs: string[]): string {
  const edges = new Map();
  for (const [from, to, join] of specs)
    edges.set(from, (edges.get(from) ?? new Map()).set(to, { from, to, spawns: false, join }));
  const movesOf = defaultPath(edges, 'a');
  const path = ['a'];
  for (const [index, agent] of path.entries()) {
    const { consult, onward } = movesOf(agent);
    const isFirst = path.indexOf(agent) === index;
    path.push(...(isFirst && consult.length > 0 ? consult : onward).map(({ to }) => to));
    if (path.length > 100_000) throw new Error('The path does not end.');
  }
  return path.join('');
}

test.each([
  ['ab ba', 'ab'],
  ['ab ba bc', 'abc'],
  ['ab ba ac', 'abac'],
  ['ab ba+', 'aba'],
  ['aa ab', 'ab'],
  ['ab bc cb ba ad', 'abcbad'],
])('routes %s are walked as %s', (specs, path) => expect(walk(specs.split(' '))).toBe(path));

test('the path ends on any map', () => {
  const agent = fc.constantFrom(...'abcdef');
  const edge = fc.tuple(agent, agent, fc.constantFrom('', '+')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(edge, { maxLength: 20, size: 'max' }), (specs) => walk(specs).startsWith('a')),
    { seed: 1, numRuns: 3000 },
  );
});
