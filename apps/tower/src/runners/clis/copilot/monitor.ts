import { at, numberAt, textAt } from '../../json.ts';
import { deniedTools, interrupted, judgeModelError, serverUnusable } from '../../trouble.ts';
import type { Verdict } from '../../types.ts';
import type { Monitor } from '../types.ts';

const statusOfErrorType = new Map([
  ['authentication', 401],
  ['authorization', 403],
  ['quota', 402],
  ['rate_limit', 429],
]);

const maxOpenCalls = 256;

export function monitor(): Monitor {
  const ownCalls = new Map<string, string>();
  let failure: Verdict | undefined;
  let denied: Verdict | undefined;
  let unusable: Verdict | undefined;
  let finished = false;
  return {
    read(event) {
      const data = at(event, 'data');
      const callId = textAt(data, 'toolCallId');
      switch (textAt(event, 'type')) {
        case 'session.error': {
          const status = statusOfErrorType.get(textAt(data, 'errorType')) ?? numberAt(data, 'statusCode');
          failure = judgeModelError({ message: textAt(data, 'message'), status });
          break;
        }
        case 'assistant.message':
          failure = undefined;
          break;
        case 'assistant.idle':
          // After a signal it still prints a result with exit code 0.
          if (at(data, 'aborted') === true) failure ??= interrupted;
          break;
        case 'session.mcp_server_status_changed': {
          const status = textAt(data, 'status');
          if (at(data, 'serverName') !== 'layover') break;
          if (status === 'connected') unusable = undefined;
          if (status === 'failed' || status === 'needs-auth') unusable = serverUnusable(status);
          break;
        }
        case 'tool.execution_start': {
          const tool = textAt(data, 'toolName');
          if (tool.startsWith('layover-layover_') && ownCalls.size < maxOpenCalls) ownCalls.set(callId, tool);
          break;
        }
        case 'tool.execution_complete': {
          const tool = ownCalls.get(callId);
          if (tool && at(data, 'error.code') === 'denied') denied = deniedTools(tool);
          ownCalls.delete(callId);
          break;
        }
        case 'result':
          finished = true;
          if (numberAt(event, 'exitCode'))
            failure ??= { kind: 'failed', detail: 'Copilot CLI reported a failure.' };
          break;
      }
    },
    finished: () => finished,
    trouble(exit, stderr) {
      // Without a login it prints no event at all.
      const noLogin = exit.code !== 0 && /no authentication information/i.test(stderr);
      if (noLogin) return judgeModelError({ message: 'Copilot CLI is not logged in.', status: 401 });
      return failure ?? denied ?? unusable;
    },
  };
}
