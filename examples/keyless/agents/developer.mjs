import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, createRepository, git, repository } from './repository.mjs';
import { call, messageFrom } from './tower.mjs';

const checkers = ['tester', 'reviewer'];
const ideas = [
  { title: 'Make centuries common years', rule: 'year % 4 === 0 && year % 100 !== 0' },
  { title: 'Keep every fourth century', rule: 'year % 400 === 0 || (year % 4 === 0 && year % 100 !== 0)' },
];

/**
 * @param {number} attempt
 * @param {{ title: string, rule: string }} idea
 */
async function tryIdea(attempt, { title, rule }) {
  if (attempt === 1) createRepository();
  const file = join(repository, 'calendar.mjs');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/return .*;/, `return ${rule};`));
  commit(title);
  console.log(git('show'));
  const body = `Attempt ${attempt}: ${title}`;
  await call('layover_report', { headline: body });
  for (const to of checkers) console.log(await call('layover_send', { to, body }));
}

const verdicts = checkers.flatMap((agent) => messageFrom(agent) ?? []);
const attempts = Math.max(0, ...verdicts.map((verdict) => Number(/^Attempt (\d+)/.exec(verdict)?.[1] ?? 0)));
const passes = verdicts.filter((verdict) => /^Attempt \d+ PASS/.test(verdict));
const idea = ideas[attempts];

if (passes.length === checkers.length) {
  await call('layover_report', {
    headline: `Fixed isLeapYear on attempt ${attempts}`,
    body: `The agents are scripted and cost nothing. Their commits and test runs are real:\ngit -C "${repository}" log -p main..fix`,
    outcome: 'success',
    data: { repository, commit: git('rev-parse', 'HEAD'), attempts },
  });
} else if (idea) await tryIdea(attempts + 1, idea);
else
  await call('layover_report', {
    headline: 'No idea is left',
    body: verdicts.join('\n'),
    outcome: 'failure',
  });
