import type { Statement } from '../driver.ts';

export type Request = Statement | 'close';

export interface TextResult {
  command: string;
  /** For an array, `oid` is that of its elements. */
  columns: { name: string; oid: number; isArray: boolean }[];
  rows: (string | null)[][];
}

/** The start and each request get one `done` or `failed`, in order. Nothing follows `fatal`. */
export type Reply =
  | { type: 'done'; results: TextResult[] }
  | { type: 'failed'; code: string; message: string; detail?: string; constraint_name?: string }
  | { type: 'notify'; channel: string; payload: string }
  | { type: 'fatal'; message: string };
