import { join } from 'node:path';
import { type AgentSettings, type Definition, type Micros, renderPrompt } from '@layover/config';
import type { Conversation } from '@layover/db/schema';
import type { Tower } from '../context.ts';
import type { Itinerary, Run } from '../engine/state.ts';
import { minimalEnvironment } from '../processes/index.ts';
import { beginConversation } from '../residents/conversations.ts';
import { scratchFolder } from '../runners/files.ts';
import { launchFor, writeRunFiles } from '../runners/index.ts';
import type { Launch } from '../runners/types.ts';
import { type Entry, enterWorkspace, type Workspace } from '../workspaces/enter.ts';
import { refuseIfUnset, secretsFor } from './environment.ts';
import { runFolder } from './folder.ts';
import { composePayload, type Materials } from './payload.ts';

/** A run that this Tower has claimed, with all that it needs to start it. */
export interface Claim {
  run: Run;
  itinerary: Itinerary;
  definition: Definition;
  /** What it must not change: its own definition, and then every factory's active one. */
  definitions: [Definition, ...Definition[]];
  agent: AgentSettings;
  jobId: string;
  token: string;
  headroom: { alone: Micros; share: Micros };
  materials: Materials;
}

export interface Prepared {
  launch: Launch;
  cwd: string;
  payload: string;
  /** A resident's conversation so far. */
  earlier?: Conversation;
  /** All that the run needs of the Tower's own folders. */
  folders: Pick<Workspace, 'reads' | 'writes'>;
}

/** Everything up to the start of a run's process: its payload, its command, its files and its folder. */
export async function prepareRun(
  tower: Tower,
  claim: Claim,
  entry: Omit<Entry, 'startSetup'>,
): Promise<Prepared> {
  const { run, itinerary, definition, agent, token, headroom } = claim;
  const { mask } = entry;
  refuseIfUnset(agent, tower.env);
  const env = { ...minimalEnvironment(), ...secretsFor(agent, tower.env) };
  const { cwd, description, reads, writes } = await enterWorkspace(tower, claim, {
    ...entry,
    startSetup: ([command = '', ...args], workspace) =>
      tower.confinement.start(
        {
          ...{ command, args, env, cwd: workspace.cwd, runId: run.id, stdin: '' },
          stop: { signal: 'SIGTERM', group: true },
          graceMs: definition.defaults.stopGraceMs,
        },
        { ...workspace, definitions: claim.definitions },
      ),
  });
  const instructions = mask(renderPrompt(definition, agent.name, itinerary.flags));
  const payload = mask(await composePayload(tower, claim, instructions, description));
  const runDir = runFolder(tower.dataDir, run.id);
  const mcpUrl = `${tower.url}/mcp`;
  const earlier = await beginConversation(tower, claim, { cwd, env });
  const launch = launchFor({
    agent,
    instructions,
    payload,
    mcpUrl,
    env: {
      ...env,
      LAYOVER_MCP_URL: mcpUrl,
      LAYOVER_TOKEN: token,
      LAYOVER_RUN_ID: run.id,
    },
    runDir,
    cwd,
    conversation: earlier?.isLost ? undefined : earlier?.id,
    factoryDir: definition.source.dir,
    // A CLI counts its budget at its own prices, which `[rates]` for the model says are not the real ones.
    budget: run.free || definition.rates.has(agent.model ?? '') ? undefined : headroom.alone,
  });
  await writeRunFiles(launch, runDir);
  // The Tower writes the transcript in the run's folder, and a link put in its place would lead that anywhere.
  const folders = { reads: [...reads, runDir], writes: [...writes, join(runDir, scratchFolder)] };
  return { launch, cwd, payload, earlier, folders };
}
