import { at, listAt, numberAt, textAt } from '../../json.ts';
import { deniedTools, excerpt, interrupted, judgeModelError, serverUnusable } from '../../trouble.ts';
import type { Verdict } from '../../types.ts';
import type { Monitor } from '../types.ts';

const ownTools = 'mcp__layover__';

function judgeResult(result: object, resetAt: number | undefined): Verdict | undefined {
  const subtype = textAt(result, 'subtype');
  if (subtype === 'error_max_budget_usd') {
    return { kind: 'over_budget', detail: 'Claude Code stopped at the budget that it was given.' };
  }
  if (subtype === 'error_max_turns')
    return { kind: 'failed', detail: 'Claude Code stopped at its limit of turns.' };
  if (textAt(result, 'terminal_reason').startsWith('aborted')) return interrupted;
  // A model error also has the subtype "success".
  if (at(result, 'is_error') === true) {
    const message = textAt(result, 'result') || textAt(result, 'errors.0') || subtype;
    return judgeModelError({ message, status: numberAt(result, 'api_error_status'), resetAt });
  }
  const command = textAt(result, 'local_command');
  if (!command) return undefined;
  return {
    kind: 'failed',
    detail: `Claude Code called no model and ran its own command: ${excerpt(command)}`,
  };
}

export function monitor(): Monitor {
  let failure: Verdict | undefined;
  let noTools: Verdict | undefined;
  let resetAt: number | undefined;
  let hasResult = false;
  let subagentsAtWork = false;

  function readSystem(event: object): void {
    const subtype = textAt(event, 'subtype');
    if (subtype === 'init') {
      hasResult = false;
      const server = listAt(event, 'mcp_servers').find((entry) => at(entry, 'name') === 'layover');
      const status = textAt(server, 'status');
      if (status === 'failed' || status === 'needs-auth') noTools = serverUnusable(status);
      const tools = listAt(event, 'tools');
      const offered = tools.some((tool) => typeof tool === 'string' && tool.startsWith(ownTools));
      if (status === 'connected' && tools.length > 0 && !offered) noTools = deniedTools(`${ownTools}*`);
    } else if (subtype === 'api_retry') {
      // It retries for minutes, so a run can be ended in the middle of an outage.
      const status = numberAt(event, 'error_status') ?? 503;
      failure = judgeModelError({ message: textAt(event, 'error'), status, resetAt });
    } else if (subtype === 'background_tasks_changed') {
      subagentsAtWork = listAt(event, 'tasks').some((task) => at(task, 'task_type') !== 'local_bash');
    }
  }

  return {
    read(event) {
      const type = textAt(event, 'type');
      if (type === 'system') readSystem(event);
      else if (type === 'assistant' || type === 'stream_event') {
        hasResult = false;
        failure = undefined;
      } else if (type === 'rate_limit_event') {
        const seconds = numberAt(event, 'rate_limit_info.resetsAt');
        resetAt = seconds && at(event, 'rate_limit_info.status') === 'rejected' ? seconds * 1000 : undefined;
      } else if (type === 'result') {
        hasResult = true;
        failure = judgeResult(event, resetAt);
        const denied = listAt(event, 'permission_denials')
          .map((denial) => textAt(denial, 'tool_name'))
          .find((tool) => tool.startsWith(ownTools));
        if (denied) noTools = deniedTools(denied);
      }
    },
    finished: () => hasResult && !subagentsAtWork,
    trouble: () => failure ?? noTools,
  };
}
