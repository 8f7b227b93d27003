import * as z from 'zod';
import { agentTable, runnerTable } from './agents.ts';
import { pipelineTable, routeTable } from './pipelines.ts';
import {
  copilotTable,
  defaultsTable,
  flagTable,
  layoverTable,
  learningsTable,
  notifyTable,
  rateTable,
  reserveTable,
  workspaceTable,
} from './settings.ts';
import { key, named } from './values.ts';

/** The schema only judges and transforms nothing, so a file that fails a check can still be read. */
export const fileSchema = z.strictObject({
  layover: key(layoverTable, 'The factory as a whole.'),
  workspace: key(workspaceTable, 'How working trees are made.'),
  defaults: key(defaultsTable, 'What agents inherit, and the rails of every itinerary.'),
  reserve: key(reserveTable, "The factory's dollar limit. It applies also when the table is absent."),
  rates: named(rateTable, 'Prices by model, for CLIs that print only tokens.'),
  copilot: key(copilotTable, 'Prices for GitHub Copilot CLI.'),
  learnings: key(learningsTable, 'How lessons that agents propose are kept.'),
  flags: named(flagTable, 'Switches that every pipeline accepts and prompts can test.'),
  runners: named(runnerTable, 'Recipes for starting a CLI.'),
  agents: named(agentTable, 'Roles, each with its instructions.'),
  pipelines: named(pipelineTable, 'Named ways in.'),
  routes: key(z.array(routeTable), 'Who may send work to whom.'),
  notify: key(z.array(notifyTable), 'Where events are posted.'),
});

/** The file as written: no default is filled in. */
export type FactoryFile = z.input<typeof fileSchema>;
export type Entry<Key extends 'runners' | 'agents' | 'pipelines' | 'flags'> = NonNullable<
  FactoryFile[Key]
>[string];
