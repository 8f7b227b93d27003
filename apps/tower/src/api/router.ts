import { agentsRouter } from './routers/agents.ts';
import { auditRouter } from './routers/audit.ts';
import { authRouter } from './routers/auth.ts';
import { factoriesRouter } from './routers/factories.ts';
import { inboxRouter } from './routers/inbox.ts';
import { itinerariesRouter } from './routers/itineraries.ts';
import { learningsRouter } from './routers/learnings.ts';
import { memoryRouter } from './routers/memory.ts';
import { runsRouter } from './routers/runs.ts';
import { tokensRouter } from './routers/tokens.ts';
import { towerRouter } from './routers/tower.ts';
import { usersRouter } from './routers/users.ts';
import { versionsRouter } from './routers/versions.ts';
import { router } from './trpc.ts';

export const appRouter = router({
  agents: agentsRouter,
  audit: auditRouter,
  auth: authRouter,
  factories: factoriesRouter,
  inbox: inboxRouter,
  itineraries: itinerariesRouter,
  learnings: learningsRouter,
  memory: memoryRouter,
  runs: runsRouter,
  tokens: tokensRouter,
  tower: towerRouter,
  users: usersRouter,
  versions: versionsRouter,
});

export type AppRouter = typeof appRouter;
