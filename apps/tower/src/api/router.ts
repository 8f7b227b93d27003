import { factoriesRouter } from './routers/factories.ts';
import { inboxRouter } from './routers/inbox.ts';
import { itinerariesRouter } from './routers/itineraries.ts';
import { runsRouter } from './routers/runs.ts';
import { towerRouter } from './routers/tower.ts';
import { router } from './trpc.ts';

export const appRouter = router({
  factories: factoriesRouter,
  inbox: inboxRouter,
  itineraries: itinerariesRouter,
  runs: runsRouter,
  tower: towerRouter,
});

export type AppRouter = typeof appRouter;
