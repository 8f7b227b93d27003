import { tmpdir } from 'node:os';
import type { CliName } from '@layover/config';
import { execa } from 'execa';
import { minimalEnvironment } from '../processes/index.ts';
import { firstLine } from '../text.ts';
import { type Finding, findingsAbout } from './finding.ts';

const { ok, warning, error } = findingsAbout('runners');
const answerSeconds = 30;

/** The releases that the presets are tested against. */
export const testedClis: Record<CliName, { npm: string; version: string }> = {
  claude: { npm: '@anthropic-ai/claude-code', version: '2.1.358' },
  codex: { npm: '@openai/codex', version: '0.177.4' },
  copilot: { npm: '@github/copilot', version: '1.0.102' },
  gemini: { npm: '@google/gemini-cli', version: '0.72.0' },
  opencode: { npm: 'opencode-ai', version: '1.19.5' },
};

export const installCommand = (cli: CliName): string =>
  `\`npm install -g ${testedClis[cli].npm}@${testedClis[cli].version}\``;

const seriesOf = (version: string): string => version.split('.', 2).join('.');

/** Asks an installed CLI for its version. It is given none of the `env_from` values. */
export async function checkVersion(cli: CliName, program: string): Promise<Finding> {
  const result = await execa(program, ['--version'], {
    cwd: tmpdir(),
    env: minimalEnvironment(),
    extendEnv: false,
    stdin: 'ignore',
    timeout: answerSeconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: 65_536,
    reject: false,
  });
  const install = installCommand(cli);
  if (result.failed) {
    const cause = result.timedOut
      ? `no answer in ${answerSeconds} s`
      : firstLine(result.stderr || result.originalMessage || `exit code ${result.exitCode}`);
    return error(`\`${program} --version\` failed: ${cause}`, `Install it again with ${install}.`);
  }
  const tested = testedClis[cli].version;
  const found = /\d+\.\d+\.\d+/.exec(result.stdout)?.[0];
  if (!found) return warning(`${program} does not say which version it is.`, `Use ${tested}: ${install}.`);
  const order = seriesOf(found).localeCompare(seriesOf(tested), 'en', { numeric: true });
  if (order === 0) return ok(`${cli} ${found} is installed at ${program}.`);
  return order < 0
    ? error(
        `${cli} ${found} is older than the tested ${tested}, and may lack options that Layover passes.`,
        `Upgrade it with ${install}.`,
      )
    : warning(
        `${cli} ${found} is newer than the tested ${tested}, and may print its cost in another way.`,
        `Check the cost of one run with \`layover show\`, or go back with ${install}.`,
      );
}
