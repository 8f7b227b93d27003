import { isUnavailable } from '@layover/db';
import { createToolServer, type Handlers, type ToolResult, tools } from '@layover/mcp';
import manifest from '../../package.json' with { type: 'json' };
import type { Tower } from '../context.ts';
import { throughOutage } from '../engine/retry.ts';
import { bearerOf, tokenRefused } from '../http/bearer.ts';
import { explainError } from '../http/explain-error.ts';
import { newId, sha256 } from '../ids.ts';
import { incidentCounter } from '../inbox/incidents.ts';
import { learningTools } from '../learnings/tools.ts';
import { memoryTools } from '../memory/tools.ts';
import { maskerFor } from '../runs/environment.ts';
import type { Masker } from '../transcripts/mask.ts';
import { type RunCaller, workTools } from './work-tools.ts';

/** A call waits this long for a database that is restarting. Agent CLIs give a tool a minute or more. */
const outagePatienceMs = 50_000;

type Session = Omit<RunCaller, 'callId'> & {
  masker: Masker;
  /** Set when a tool finds that the token has died since it was accepted. */
  isDead?: boolean;
};

const implemented: Handlers<typeof tools, RunCaller> = { ...workTools, ...memoryTools, ...learningTools };

const handlers = Object.fromEntries(
  Object.entries(implemented).map(([name, handle]) => [
    name,
    (session: Session, input: never): Promise<ToolResult> => {
      const caller = { ...session, callId: newId('cal') };
      return throughOutage<ToolResult>(session.tower.closing, () => handle(caller, input), outagePatienceMs);
    },
  ]),
) as Handlers<typeof tools, Session>;

/** A run calls its own Tower, which knows it without asking the database. Any other Tower has to ask. */
async function authenticate(tower: Tower, token: string): Promise<Session | undefined> {
  if (tower.supervisor.grounded) return undefined;
  const tokenHash = sha256(token);
  // This may be a moment behind another Tower. The handshake changes nothing, and each call checks again.
  const local = tower.supervisor.holderOf(tokenHash);
  if (local) {
    local.noteMcpRequest();
    return { tower, runId: local.claim.run.id, tokenHash, masker: local.masker };
  }
  return tower.engine
    .read((world) => {
      const run = [...world.liveRuns.values()].find((each) => each.tokenHash === tokenHash);
      if (!run) return undefined;
      const masker = maskerFor(world.agentOf(run, run.agent), tower.env, token);
      return { tower, runId: run.id, tokenHash, masker };
    })
    .catch((error): undefined => {
      if (!isUnavailable(error)) throw error;
    });
}

/** `/mcp`, where a run's token is its whole identity. */
export function mcpEndpoint(tower: Tower): (request: Request) => Promise<Response> {
  const respond = createToolServer<typeof tools, Session>({
    version: manifest.version,
    tools,
    handlers,
    clean: ({ masker }, input) => masker.value(input),
    explain(session, error) {
      const { code, message } = explainError(tower.log.child({ run: session.runId }), error);
      session.isDead ||= code === 'unauthorized';
      return message;
    },
  });
  const countRefusal = incidentCounter(
    tower,
    'mcp-token',
    'A request to /mcp came with an unknown or dead token.',
  );

  return async (request) => {
    const token = bearerOf(request);
    const session = token === undefined ? undefined : await authenticate(tower, token);
    // `curl -d` calls its body a form. No cookie opens this path, so the type guards against nothing.
    request.headers.set('content-type', 'application/json');
    const response = session && (await respond(request, session));
    if (response && !session.isDead) return response;
    countRefusal();
    return tokenRefused('This token is unknown, or its run has ended.');
  };
}
