import { auditRouter } from './routers/audit.ts';
import { authRouter } from './routers/auth.ts';
import { factoriesRouter } from './routers/factories.ts';
import { inboxRouter } from './routers/inbox.ts';
import { itinerariesRouter } from './routers/itineraries.ts';
import { runsRouter } from './routers/runs.ts';
import { tokensRouter } from './routers/tokens.ts';
import { towerRouter } from './routers/tower.ts';
import { usersRouter } from './routers/users.ts';
import { router } from './trpc.ts';

export const appRouter = router({
  audit: auditRouter,
  auth: authRouter,
  factories: factoriesRouter,
  inbox: inboxRouter,
  itineraries: itinerariesRouter,
  runs: runsRouter,
  tokens: tokensRouter,
  tower: towerRouter,
  users: usersRouter,
});

export type AppRouter = typeof appRouter;
