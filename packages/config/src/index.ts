export * from './clis.ts';
export * from './definition.ts';
export * from './lookups.ts';
export * from './units.ts';
