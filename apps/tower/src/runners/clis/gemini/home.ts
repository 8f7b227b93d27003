import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import stripJsonComments from 'strip-json-comments';
import { LayoverError, messageOf } from '../../../errors.ts';
import { scratchFolder } from '../../files.ts';
import { at, listAt } from '../../json.ts';
import { mcpServersJson, serversFor } from '../../mcp.ts';
import type { LaunchRequest } from '../../types.ts';
import { homeOf } from '../shared.ts';
import type { Additions } from '../types.ts';

export const runHome = join(scratchFolder, 'gemini');

/** The user's login and what they have taught the CLI. These are linked, because a copy would hold secrets. */
const linked = [
  '.env',
  '.gemini/.env',
  '.gemini/oauth_creds.json',
  '.gemini/google_accounts.json',
  '.gemini/gemini-credentials.json',
  '.gemini/GEMINI.md',
  '.gemini/policies',
  '.gemini/skills',
];

// In plan mode it has no MCP tools, and leaving that mode approves everything.
const excludedTools = {
  'read-only': ['enter_plan_mode', 'write_file', 'replace', 'run_shell_command'],
  'read-write': ['enter_plan_mode'],
};

function userSettings(home: string): unknown {
  const path = join(home, '.gemini', 'settings.json');
  if (!existsSync(path)) return {};
  try {
    return JSON.parse(stripJsonComments(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    // The parser's own message quotes the file, which may hold a secret.
    const cause = error instanceof SyntaxError ? 'it is not valid JSON' : messageOf(error);
    throw new LayoverError(
      'invalid',
      `Gemini CLI's login cannot be read from ${path}: ${cause}. Correct that file.`,
    );
  }
}

function authFor(own: unknown, env: Record<string, string>): unknown {
  const chosen =
    at(own, 'security.auth.selectedType') ?? env.GOOGLE_GENAI_USE_VERTEXAI ?? env.GOOGLE_GENAI_USE_GCA;
  // Left to itself, it takes a key beside a base URL for a gateway, and refuses to start.
  return !chosen && env.GEMINI_API_KEY ? { selectedType: 'gemini-api-key' } : at(own, 'security.auth');
}

/** What Gemini CLI would load from the user's own `.env`. */
function userVariables(home: string): object {
  const path = ['.gemini/.env', '.env'].map((file) => join(home, file)).find(existsSync);
  return path ? parseEnv(new TextDecoder().decode(readFileSync(path))) : {};
}

/** Only a settings file can add an MCP server, so each run gets a Gemini home of its own. */
export function homeFor(request: LaunchRequest): Additions {
  const { agent, env, runDir } = request;
  const home = env.GEMINI_CLI_HOME ?? homeOf(env);
  const own = userSettings(home);
  const isReadOnly = agent.access === 'read-only';
  const auth = authFor(own, env);
  const settings = {
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    // Its check of the login loads the folder's .gemini/.env, whatever ignoreLocalEnv says. useExternal skips it.
    security: { auth: isReadOnly ? Object.assign({}, auth, { useExternal: true }) : auth },
    advanced: { ignoreLocalEnv: isReadOnly },
    model: at(own, 'model'),
    context: at(own, 'context'),
    tools: {
      exclude: [...listAt(own, 'tools.exclude'), ...excludedTools[agent.access]],
    },
    mcpServers: mcpServersJson(serversFor(request), { trust: true }),
  };
  const present = linked.filter((path) => existsSync(join(home, path)));
  return {
    env: {
      // The skipped check would also have loaded the user's file.
      ...(isReadOnly ? { ...userVariables(home), ...env } : {}),
      GEMINI_CLI_HOME: join(runDir, runHome),
    },
    files: { [join(runHome, '.gemini', 'settings.json')]: JSON.stringify(settings, null, 2) },
    links: Object.fromEntries(present.map((path) => [join(runHome, path), join(home, path)])),
  };
}
