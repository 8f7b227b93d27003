import { matches, textAt } from '../../json.ts';
import { deniedTools, judgeModelError } from '../../trouble.ts';
import type { Verdict } from '../../types.ts';
import type { Monitor } from '../types.ts';

function judge(message: string): Verdict {
  const status = /status:? ([45]\d\d)\b/.exec(message)?.[1];
  return judgeModelError({ message, status: status ? Number(status) : undefined });
}

export function monitor(): Monitor {
  let failure: Verdict | undefined;
  let noTools: Verdict | undefined;
  let finished = false;
  return {
    read(event) {
      const type = textAt(event, 'type');
      if (type === 'error') failure = judge(textAt(event, 'message'));
      else if (type === 'turn.failed') failure = judge(textAt(event, 'error.message'));
      // An item of type "error" is a warning. Anything else shows that a retry got through.
      else if (textAt(event, 'item.type') !== 'error') failure = undefined;
      if (type.startsWith('turn.')) finished = type !== 'turn.started';
      const failedCall = matches(event, { 'item.server': 'layover', 'item.status': 'failed' });
      if (failedCall && /approval|rejected/i.test(textAt(event, 'item.error.message'))) {
        noTools = deniedTools(textAt(event, 'item.tool'));
      }
    },
    finished: () => finished,
    trouble: () => failure ?? noTools,
  };
}
