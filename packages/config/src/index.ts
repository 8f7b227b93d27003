export { checkSource, loadFactory } from './check.ts';
export * from './clis.ts';
export * from './definition.ts';
export { explain } from './explain/explain.ts';
export { formatExplanation } from './explain/format.ts';
export {
  DefinitionError,
  type Finding,
  formatFindings,
  formatPath,
  type KeyPath,
  quote,
  suggest,
} from './findings.ts';
export { graph } from './graph.ts';
export { isInside } from './includes.ts';
export { knownCli } from './known-cli.ts';
export * from './lookups.ts';
export { hashSource, parseDefinition } from './parse.ts';
export { inBraces, isPlaceholder, type Placeholder } from './placeholders.ts';
export { readSource, readText } from './read-source.ts';
export { renderPrompt } from './render-prompt.ts';
export { isInRepository } from './rules/repositories.ts';
export { parseTemplate } from './template.ts';
export { lineFinder, readToml, type Table } from './toml.ts';
export * from './units.ts';
export {
  type Bound,
  dailyLimit,
  isDangerous,
  worstCase,
} from './worst-case.ts';
