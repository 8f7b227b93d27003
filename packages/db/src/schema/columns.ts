import { bigint, customType } from 'drizzle-orm/pg-core';

/** A timestamptz in the database, and epoch milliseconds in code. */
export const instant = customType<{ data: number; driverData: string | Date }>({
  dataType: () => 'timestamp (3) with time zone',
  toDriver: (ms) => new Date(ms).toISOString(),
  fromDriver: (value) => new Date(value).getTime(),
});

export const bytes = customType<{ data: Uint8Array }>({ dataType: () => 'bytea' });

/** A count that may pass 2^31: millionths of a dollar, tokens, bytes, revisions. */
export const large = () => bigint({ mode: 'number' });
