import { agentSettings, agentTables } from './agents.ts';
import { flowWarnings } from './flow.ts';
import { mcpServers } from './mcp-servers.ts';
import { knownNames, safeNames } from './names.ts';
import { pipelineTables } from './pipelines.ts';
import { prompts } from './prompts.ts';
import { repositories } from './repositories.ts';
import { routesAgree, routeTables } from './routes.ts';
import type { Rule } from './rule.ts';
import { runnerTables } from './runners.ts';
import { budgets, durationsOnce, settingTables } from './settings.ts';

export const rules: Rule[] = [
  safeNames,
  knownNames,
  durationsOnce,
  settingTables,
  budgets,
  runnerTables,
  agentTables,
  agentSettings,
  mcpServers,
  pipelineTables,
  routeTables,
  routesAgree,
  prompts,
  flowWarnings,
];

/** Rules that look at the disk, and so cannot judge a pushed source. */
export const diskRules: Rule[] = [repositories];
