import { toUsd } from '@layover/config';
import { costView, iso } from '../api/values.ts';
import { isLive, type Run } from '../engine/state.ts';

export const runView = (run: Run) => ({
  id: run.id,
  itineraryId: run.itineraryId,
  /** Runs with the same number replace each other. */
  task: run.task,
  factory: run.factory,
  pipeline: run.pipeline,
  agent: run.agent,
  runner: run.runner,
  model: run.model,
  status: run.status,
  detail: isLive(run) && run.stop ? `Ending. ${run.stop.detail}` : run.detail,
  attempt: run.attempt,
  hop: run.hop,
  cost: costView(run.cost, run.costSource),
  /** What the rails count, which for an unreported run is more than the books show. */
  chargedUsd: toUsd(run.charged),
  tokens: run.tokens,
  exitCode: run.exitCode,
  towerId: run.towerId,
  pid: run.process?.pid ?? null,
  createdAt: iso(run.createdAt),
  startedAt: iso(run.startedAt),
  endedAt: iso(run.endedAt),
});
