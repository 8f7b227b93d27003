export { type Checked, checkSource, loadFactory } from './check.ts';
export * from './clis.ts';
export * from './definition.ts';
export { DefinitionError, type Finding, formatFindings, suggest } from './findings.ts';
export { knownCli } from './known-cli.ts';
export * from './lookups.ts';
export { hashSource, parseDefinition } from './parse.ts';
export { readSource } from './read-source.ts';
export { renderPrompt } from './render-prompt.ts';
export { type NotifyEvent, notifyEvents } from './schema/settings.ts';
export * from './units.ts';
export {
  type Bound,
  dailyLimit,
  isDangerous,
  type TriggerWorstCase,
  type WorstCase,
  worstCase,
} from './worst-case.ts';
