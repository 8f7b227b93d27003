import { LayoverError } from '../../../errors.ts';
import { hasOption, option } from '../shared.ts';
import type { Cli } from '../types.ts';
import { homeFor } from './home.ts';
import { messages } from './messages.ts';
import { meter } from './meter.ts';
import { monitor } from './monitor.ts';

const escapeNote =
  'For transport, one backslash was put before every at sign in this message. Read and copy the text without those backslashes.';

export const gemini: Cli = {
  title: 'Gemini CLI',
  launch(request, extra) {
    const { agent } = request;
    if (/--approval-mode[ =]plan\b/.test(extra.join(' '))) {
      throw new LayoverError(
        'invalid',
        `Gemini CLI's plan mode would take Layover's tools from ${agent.name}, and give no sign of it. Remove that argument and set access = "read-only".`,
      );
    }
    const mode = agent.access === 'read-only' ? 'default' : 'yolo';
    return {
      args: [
        ...['-o', 'stream-json', '--skip-trust'],
        ...(hasOption(extra, '--approval-mode', '--yolo', '-y') ? [] : ['--approval-mode', mode]),
        ...option('-m', agent.model),
        ...extra,
      ],
      ...homeFor(request),
    };
  },
  // It takes any at sign for a file to look for, also inside a word, and has no switch for that.
  defuse: (payload) =>
    payload.includes('@') ? `${escapeNote}\n\n${payload.replaceAll('@', '\\@')}` : payload,
  stop: { signal: 'SIGTERM', group: true },
  meter,
  monitor,
  messages,
};
