import type { CliName } from '@layover/config';

const keys: Record<CliName, string[]> = {
  claude: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
  codex: ['CODEX_API_KEY'],
  copilot: ['COPILOT_GITHUB_TOKEN'],
  gemini: ['GEMINI_API_KEY'],
  opencode: ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY'],
};

const inRepository = {
  workDir: '"."',
  workspace: `# [workspace]
# setup = "npm ci"   # prepares each new tree
# copy = [".env"]    # ignored files that a tree needs

`,
  pipeline: 'workspace = "per-itinerary" # each request gets a tree and a branch of its own\n',
};
const elsewhere = { workDir: '"workspace"', workspace: '', pipeline: '' };

export function starterFactory(cli: CliName, promptDir: string, isRepository: boolean): string {
  const place = isRepository ? inRepository : elsewhere;
  return `# A developer makes a change, and a reviewer checks it or sends it back.
# \`layover explain\` shows what this file runs and the most that it can cost.

[layover]
work_dir = ${place.workDir}
prompt_dir = "${promptDir}"

${place.workspace}[defaults]
runner = "${cli}"
# Agents see no other variable of yours. With "?" one may be unset, and the CLI uses its own login.
env_from = [${keys[cli].map((name) => `"${name}?"`).join(', ')}]
fuel_usd = 20 # for one request, with all its rounds
max_hops = 12 # four rounds of review, and room for restarts
timeout = "45m" # for one run
max_concurrent_runs = 2

[reserve]
fuel_usd = 100 # for the whole factory
window = "24h"

[runners.${cli}]
cli = "${cli}"

[agents.developer]
description = "Makes a change, with its tests"
prompt_file = "developer.md"

[agents.reviewer]
description = "Reviews a change, and accepts it or sends it back"
prompt_file = "reviewer.md"
access = "read-only"

[pipelines.build]
description = "Turns a request into a reviewed change"
entry = "developer"
${place.pipeline}
[[routes]]
from = "developer"
to = "reviewer"

[[routes]]
from = "reviewer"
to = "developer"
`;
}
