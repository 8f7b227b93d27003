export * from './tools.ts';
export * from './transport.ts';
