import { basename, resolve } from 'node:path';
import type { Definition, Source } from '../definition.ts';
import type { FactoryFile } from '../schema/file.ts';
import {
  copilotTable,
  defaultsTable,
  layoverTable,
  learningsTable,
  notifyTable,
  reserveTable,
  workspaceTable,
} from '../schema/settings.ts';
import { durationOf } from '../schema/values.ts';
import { toMicros } from '../units.ts';
import { buildAgent } from './agent.ts';
import { buildFlag, buildPipeline, buildRoute } from './pipeline.ts';
import { buildRunner } from './runner.ts';
import { envNames, filled, list, mapOf, money, nameList, words } from './values.ts';

/** These keys have defaults, so only a malformed value, which is an error, gives none. */
const span = <Table extends object>(table: Table, key: keyof Table & string): number =>
  durationOf(table, key) ?? 0;

/** Fills in every default. It judges nothing, so it also builds a definition that has errors. */
export function buildDefinition(source: Source, file: FactoryFile): Definition {
  const layover = filled(layoverTable, file.layover);
  const workspace = filled(workspaceTable, file.workspace);
  const defaults = filled(defaultsTable, file.defaults);
  const reserve = filled(reserveTable, file.reserve);
  const learnings = filled(learningsTable, file.learnings);
  const flags = mapOf(file.flags, buildFlag);
  const factory = {
    source,
    promptDir: resolve(source.dir, layover.prompt_dir),
    runners: mapOf(file.runners, buildRunner),
  };
  return {
    ...factory,
    name: layover.name ?? (basename(source.dir).normalize() || 'factory'),
    workDir: resolve(source.dir, layover.work_dir),
    httpAddr: layover.http_addr,
    retentionMs: span(layover, 'retention'),
    timezone: layover.timezone,
    workspace: {
      repo: workspace.repo,
      branch: workspace.branch,
      setup: words(workspace.setup),
      copy: nameList(workspace.copy),
      keepMs: span(workspace, 'keep'),
    },
    defaults: {
      maxHops: defaults.max_hops,
      fuel: toMicros(defaults.fuel_usd),
      fuelFloor: money(defaults.fuel_floor_usd),
      maxRuns: defaults.max_runs,
      timeoutMs: span(defaults, 'timeout'),
      idleTimeoutMs: span(defaults, 'idle_timeout'),
      stopGraceMs: span(defaults, 'stop_grace'),
      maxRecoveryAttempts: defaults.max_recovery_attempts,
      recoveryBackoffMs: span(defaults, 'recovery_backoff'),
      maxConcurrentRuns: defaults.max_concurrent_runs,
      maxSpawnGenerations: defaults.max_spawn_generations,
      maxSpawns: defaults.max_spawns,
      envFrom: envNames(list(defaults.env_from)),
    },
    reserve: {
      limit: reserve.fuel_usd === 0 ? null : toMicros(reserve.fuel_usd),
      windowMs: span(reserve, 'window'),
    },
    rates: mapOf(file.rates, ({ input_usd: input = 0, output_usd: output = 0, ...rate }) => ({
      input,
      output,
      cacheRead: rate.cache_read_usd ?? input,
      cacheWrite: rate.cache_write_usd ?? input,
    })),
    copilot: { usdPerCredit: filled(copilotTable, file.copilot).usd_per_credit },
    learnings: {
      provisionalRuns: learnings.provisional_runs,
      confirmAfter: learnings.confirm_after,
      maxChars: learnings.max_chars,
      maxPerRun: learnings.max_per_run,
      keepLapsedMs: span(learnings, 'keep_lapsed'),
    },
    flags,
    agents: mapOf(file.agents, (agent, name) => buildAgent(agent, name, defaults, factory)),
    pipelines: mapOf(file.pipelines, (pipeline, name) => buildPipeline(pipeline, name, flags)),
    routes: list(file.routes).map(buildRoute),
    notify: list(file.notify).map((written) => {
      const { url_from: urlFrom = '', format, secret_from: secretFrom, on } = filled(notifyTable, written);
      return { urlFrom, format, secretFrom, on: on && nameList(on) };
    }),
  };
}
