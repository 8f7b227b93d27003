import type { Command } from 'commander';
import { declareAccountCommands } from './accounts.ts';
import { declareDefinitionCommands } from './definition.ts';
import { declareInboxCommands } from './inbox.ts';
import { declareKnowledgeCommands } from './knowledge.ts';
import { declareLookCommands } from './look.ts';
import { declareOperationCommands } from './operations.ts';
import { declareTowerCommands } from './tower.ts';
import { declareVersionCommands } from './versions.ts';
import { declareWorkCommands } from './work.ts';

/**
 * Each group declares its commands in a file of this folder, in the order of `--help`. Those files load at
 * every start, so they import no more than commander and `../action.ts`.
 */
export const groups: ((program: Command) => void)[] = [
  // One group a line.
  declareDefinitionCommands,
  declareTowerCommands,
  declareLookCommands,
  declareWorkCommands,
  declareInboxCommands,
  declareVersionCommands,
  declareKnowledgeCommands,
  declareAccountCommands,
  declareOperationCommands,
];
