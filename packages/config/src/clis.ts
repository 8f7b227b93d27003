import type { CliName } from './definition.ts';

/** Whether a preset carries `effort` and `context`. */
export const cliTraits: Record<CliName, { effort: boolean; context: boolean }> = {
  claude: { effort: true, context: false },
  codex: { effort: true, context: false },
  copilot: { effort: true, context: true },
  gemini: { effort: false, context: false },
  opencode: { effort: true, context: false },
};
