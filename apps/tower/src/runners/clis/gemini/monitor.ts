import { at, textAt } from '../../json.ts';
import { deniedTools, judgeModelError } from '../../trouble.ts';
import type { Verdict } from '../../types.ts';
import type { Monitor } from '../types.ts';

const noLoginCode = 41;

/** It exits with the HTTP status, of which only the low byte survives. */
function statusOf(code: number | null): number | undefined {
  return code !== null && code >= 144 ? code + 256 : undefined;
}

export function monitor(): Monitor {
  let error: string | undefined;
  let denied: Verdict | undefined;
  let sawEvent = false;
  let finished = false;
  return {
    read(event) {
      sawEvent = true;
      if (at(event, 'type') === 'result') {
        finished = true;
        if (at(event, 'status') !== 'success') error = textAt(event, 'error.message').slice(0, 2000);
      }
      const [tool = ''] = textAt(event, 'tool_id').split('__');
      if (tool.startsWith('mcp_layover_layover_') && at(event, 'error.type') === 'policy_violation') {
        denied = deniedTools(tool);
      }
    },
    finished: () => finished,
    trouble({ code }, stderr) {
      // Its own message would send the user to the settings file of this one run.
      if (code === noLoginCode || (!sawEvent && /set an Auth method|GEMINI_API_KEY/.test(stderr))) {
        return judgeModelError({ message: 'Gemini CLI has no login or key that it can use.', status: 401 });
      }
      return error === undefined ? denied : judgeModelError({ message: error, status: statusOf(code) });
    },
  };
}
