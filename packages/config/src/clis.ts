import type { CliName } from './definition.ts';

/** Whether a preset carries `effort` and `context`, and whether its spend shows before it ends. */
export const cliTraits: Record<CliName, { effort: boolean; context: boolean; liveUsage: boolean }> = {
  claude: { effort: true, context: false, liveUsage: true },
  codex: { effort: true, context: false, liveUsage: true },
  copilot: { effort: true, context: true, liveUsage: true },
  gemini: { effort: false, context: false, liveUsage: true },
  opencode: { effort: true, context: false, liveUsage: true },
};
