// Creates a cluster. A process of its own, because this takes memory that a thread would not all give back.
import { PGlite } from '@electric-sql/pglite';

const pg = await PGlite.create(process.argv[2]);
await pg.close();
