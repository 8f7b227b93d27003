import { randomUUID } from 'node:crypto';
import postgres from 'postgres';
import { cpuMsOf } from './usage.ts';

export type Server = ReturnType<typeof useServer>;

/** A Postgres server on this machine, with its superuser's address. */
export function useServer(url: string) {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  const made: string[] = [];
  const urlOf = (name: string) => new URL(name, url).href;
  const drop = (name: string) => sql`drop database if exists ${sql(name)} with (force)`;
  return {
    async newDatabase(): Promise<string> {
      const name = `bench_${randomUUID().replaceAll('-', '')}`;
      await sql`create database ${sql(name)}`;
      made.push(name);
      return urlOf(name);
    },

    /** A database that outlives this run. It gets its name only once `fill` has finished. */
    async keptDatabase(name: string, fill: (url: string) => Promise<void>): Promise<string> {
      if ((await sql`select from pg_database where datname = ${name}`).length === 0) {
        const filling = await this.newDatabase();
        await fill(filling);
        await sql`alter database ${sql(new URL(filling).pathname.slice(1))} rename to ${sql(name)}`;
      }
      return urlOf(name);
    },

    /** Starts counting. The function returned gives the server's CPU time and commits since then. */
    async meter() {
      const read = async () => {
        const backends = await sql`select pid from pg_stat_activity where pid <> pg_backend_pid()`;
        // Only a transaction that writes takes an id.
        const [row] = await sql`select pg_snapshot_xmax(pg_current_snapshot())::text as next`;
        return { cpu: new Map(backends.map(({ pid }) => [pid, cpuMsOf(pid)])), next: Number(row?.next) };
      };
      const before = await read();
      return async () => {
        const { cpu, next } = await read();
        const used = Array.from(cpu, ([pid, ms]) => Math.max(0, ms - (before.cpu.get(pid) ?? 0)));
        return { cpuMs: used.reduce((a, b) => a + b, 0), commits: next - before.next };
      };
    },

    version: async () => String((await sql`show server_version`)[0]?.server_version).split(' ')[0],

    async close(): Promise<void> {
      for (const name of made) await drop(name);
      await sql.end();
    },
  };
}
