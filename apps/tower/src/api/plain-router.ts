import type {
  AnyTRPCProcedure,
  TRPCBuiltRouter,
  TRPCDefaultErrorShape,
  TRPCMutationProcedure,
  TRPCQueryProcedure,
  TRPCSubscriptionProcedure,
} from '@trpc/server';
import type { AppRouter as ServerRouter } from './router.ts';

// The build ships this file's declaration in place of the router's. The compiler has to spell every
// input and output out in it, so a service that imports `layover/client` needs none of the server's types.

type Unmarked<T> = T extends `_${infer Text}` ? Text : never;

/** Marking and unmarking makes a union of strings forget its name, as renaming a key does its source's spelling. */
type Plain<T> = [T] extends [string | null | undefined]
  ? Unmarked<`_${Extract<T, string>}`> | Exclude<T, string>
  : T extends AsyncIterable<infer Item>
    ? AsyncIterable<Plain<Item>, void, unknown>
    : T extends (infer Item)[]
      ? Plain<Item>[]
      : T extends object
        ? { [Key in keyof T as `${Key & string}`]: Plain<T[Key]> }
        : T;

type PlainProcedure<Type, Input, Output> = Type extends 'query'
  ? TRPCQueryProcedure<{ input: Input; output: Output; meta: object }>
  : Type extends 'mutation'
    ? TRPCMutationProcedure<{ input: Input; output: Output; meta: object }>
    : TRPCSubscriptionProcedure<{ input: Input; output: Output; meta: object }>;

type PlainRecord<T> = T extends AnyTRPCProcedure
  ? PlainProcedure<
      T['_def']['type'],
      Plain<T['_def']['$types']['input']>,
      Plain<T['_def']['$types']['output']>
    >
  : { [Key in keyof T]: PlainRecord<T[Key]> };

declare function spellOut(): PlainRecord<ServerRouter['_def']['record']>;
const procedures = spellOut();

export type AppRouter = TRPCBuiltRouter<
  { ctx: object; meta: object; errorShape: TRPCDefaultErrorShape; transformer: false },
  typeof procedures
>;
