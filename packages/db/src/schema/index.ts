export * from './accounts.ts';
export * from './conversations.ts';
export * from './factories.ts';
export * from './itineraries.ts';
export * from './knowledge.ts';
export * from './records.ts';
export * from './work.ts';
export * from './workspaces.ts';
