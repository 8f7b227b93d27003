import type { CliName } from '@layover/config';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import { opencode } from './opencode/index.ts';
import type { Cli } from './types.ts';

export const clis: Record<CliName, Cli> = { claude, codex, copilot, gemini, opencode };
