import type { Verdict } from './types.ts';

/** One line of a CLI's own words, short enough for a run's detail. */
export function excerpt(text: string): string {
  const line = text.slice(0, 2000).replace(/\s+/g, ' ').trim();
  const short = line.length > 400 ? `${line.slice(0, 400)}…` : line;
  return /[.!?…]$/.test(short) ? short : `${short}.`;
}

const emptyBalance =
  /credit balance|insufficient[_ ](quota|balance|credits?|funds)|out of credits|payment required|quota exceeded\. check your plan/i;
// OpenAI says this of an empty balance. Google says it of a rate limit, and then names one or a time.
const isEmptyBalance = (message: string): boolean =>
  emptyBalance.test(message) ||
  (/exceeded your current quota/i.test(message) && !/rate.?limit|retry in/i.test(message));
const badKey =
  /unauthori[sz]ed|unauthenticated|authentication|api[ _-]?key|not logged in|\/login|(log|sign) in again|auth method/i;
const busy =
  /rate.?limit|usage limit|hit your .{0,30}limit|too many requests|quota|resource.exhausted|overloaded|capacity|high demand/i;
const unreachable =
  /unavailable|timed out|connection (error|failed|refused|reset)|(unable to|cannot|could not) connect|ECONN|ENOTFOUND|EAI_AGAIN|fetch failed|stream disconnected|error sending request/i;

const unitMs: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** When a message such as "try again in 2h 5m" or "Try again at 2:26 PM" says that a limit lifts. */
export function resetTimeIn(message: string, now = Date.now()): number | undefined {
  const [, word, rest = ''] = /(?:try again|retry|resets?) (in|after|at)? ?(.{1,60})/i.exec(message) ?? [];
  if (/^(in|after)$/i.test(word ?? '')) {
    const [sentence = ''] = rest.split('. ');
    const spans = [...sentence.matchAll(/(\d+(?:\.\d+)?) ?(ms|[dhms])/gi)];
    const ms = spans.reduce(
      (sum, [, n, unit = '']) => sum + Number(n) * (unitMs[unit.toLowerCase()] ?? 0),
      0,
    );
    return ms > 0 ? now + Math.ceil(ms) : undefined;
  }
  const clock = /^(?:([a-z]{3}) (\d+)\w*, (\d{4}) )?(\d{1,2})(?::(\d\d))? ?([ap]m)/i.exec(rest);
  if (!clock) return undefined;
  // The CLI runs on this machine, so its clock is the local one.
  const [, month, day, year, hour, minute = '0', half = ''] = clock;
  const time = month ? new Date(`${month} ${day}, ${year}`) : new Date(now);
  // The CLI drops the seconds, so the limit may last until the end of that minute.
  time.setHours((Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0), Number(minute) + 1, 0, 0);
  if (!month && time.getTime() < now - 3_600_000) time.setDate(time.getDate() + 1);
  return time.getTime() > now ? time.getTime() : undefined;
}

export interface ModelError {
  message: string;
  status?: number;
  resetAt?: number;
}

/** Tells an error that waiting mends from one that needs a person, and both from the run's own failure. */
export function judgeModelError({ message: whole, status, resetAt }: ModelError): Verdict {
  const message = whole.slice(0, 2000);
  const said = excerpt(message || `status ${status ?? 'unknown'}`);
  const isBusy = status === 408 || status === 429 || (status ?? 0) >= 500;
  const isRefusal = status === 401 || status === 402 || status === 403;
  if (isEmptyBalance(message) || isRefusal || (!isBusy && !busy.test(message) && badKey.test(message))) {
    return {
      kind: 'service_refused',
      detail: `The model service refused the run: ${said} Check the CLI's key or login, and its balance.`,
    };
  }
  if (isBusy || (status === undefined && (busy.test(message) || unreachable.test(message)))) {
    return {
      kind: 'service_busy',
      detail: `The model service is down or rate limited: ${said}`,
      resetAt: resetAt ?? resetTimeIn(message),
    };
  }
  return { kind: 'failed', detail: `The CLI reported an error: ${said}` };
}

export const deniedTools = (tool: string): Verdict => ({
  kind: 'no_tools',
  detail: `The CLI denied the agent the tool ${excerpt(tool)} Remove the argument or the CLI setting that forbids it.`,
});

export const serverUnusable = (status: string): Verdict => ({
  kind: 'no_tools',
  detail: `The CLI could not use Layover's MCP endpoint, whose state it gave as: ${excerpt(status)} Check that no proxy, argument or CLI setting blocks it.`,
});

export const interrupted: Verdict = {
  kind: 'failed',
  detail: 'The CLI was interrupted before it had finished.',
};
