import { mkdir } from 'node:fs/promises';
import { type AgentSettings, type Definition, type Micros, renderPrompt } from '@layover/config';
import type { Tower } from '../context.ts';
import type { Itinerary, Run } from '../engine/state.ts';
import { minimalEnvironment } from '../processes/index.ts';
import { launchFor, writeRunFiles } from '../runners/index.ts';
import type { Launch } from '../runners/types.ts';
import { refuseIfUnset, secretsFor } from './environment.ts';
import { runFolder } from './folder.ts';
import { composePayload } from './payload.ts';

/** A run that this Tower has claimed, with all that it needs to start it. */
export interface Claim {
  run: Run;
  itinerary: Itinerary;
  definition: Definition;
  agent: AgentSettings;
  jobId: string;
  token: string;
  headroom: { alone: Micros; share: Micros };
}

export interface Prepared {
  launch: Launch;
  cwd: string;
  payload: string;
}

/** Everything up to the start of a run's process: its payload, its command, its files and its folder. */
export async function prepareRun(
  tower: Tower,
  claim: Claim,
  mask: (text: string) => string,
): Promise<Prepared> {
  const { run, itinerary, definition, agent, token, headroom } = claim;
  refuseIfUnset(agent, tower.env);
  const instructions = mask(renderPrompt(definition, agent.name, itinerary.flags));
  const payload = mask(await composePayload(tower, itinerary, run, instructions));
  const runDir = runFolder(tower.dataDir, run.id);
  const mcpUrl = `${tower.url}/mcp`;
  const launch = launchFor({
    agent,
    instructions,
    payload,
    mcpUrl,
    env: {
      ...minimalEnvironment(),
      ...secretsFor(agent, tower.env),
      LAYOVER_MCP_URL: mcpUrl,
      LAYOVER_TOKEN: token,
      LAYOVER_RUN_ID: run.id,
    },
    runDir,
    factoryDir: definition.source.dir,
    // A CLI counts its budget at its own prices, which `[rates]` for the model says are not the real ones.
    budget: run.free || definition.rates.has(agent.model ?? '') ? undefined : headroom.alone,
  });
  await writeRunFiles(launch, runDir);
  const cwd = agent.workDir ?? definition.workDir;
  await mkdir(cwd, { recursive: true });
  return { launch, cwd, payload };
}
