import * as z from 'zod';

/** The most that one text may hold, in bytes of UTF-8: a flight's body, a report, its data. */
export const maxTextBytes = 1024 * 1024;

/** Room for a report's two texts, even if JSON has to escape every character. */
export const maxRequestBytes = 16 * maxTextBytes;

const text = (description: string) =>
  z
    .string()
    .refine((value) => Buffer.byteLength(value) <= maxTextBytes, {
      error: 'Too long: the limit is 1 MiB. Put the content in a file and give its path.',
    })
    .describe(description);
const line = (description: string) => z.string().trim().min(1).max(1000).describe(description);

/** The tools that a run can call. MCP, validation and the docs all read this one registry. */
export const tools = {
  layover_send: {
    description:
      'Send work to another agent. It starts as a fresh process that knows only its own instructions and your message, so include everything it needs. No reply comes back to this run: do not wait for one.',
    input: z.strictObject({
      to: line('The receiving agent. layover_peers lists those you may send to.'),
      body: text('The whole message.'),
      key: line('On a spawn route only: a key that the pipeline has seen before starts nothing.').optional(),
      ref: line('On a spawn route only: the git ref that the new work starts from.').optional(),
    }),
  },
  layover_peers: {
    description: 'List the agents that you may send work to, and what each is for.',
    input: z.strictObject({}),
  },
  layover_status: {
    description: 'Show what is left of the Hops, runs, money and time for this work, and what you have sent.',
    input: z.strictObject({}),
  },
  layover_report: {
    description:
      'Tell the people who run this factory what you did or found. The last report is the result of the whole piece of work.',
    input: z.strictObject({
      headline: line('One line.'),
      body: text('The details.').optional(),
      outcome: z.enum(['success', 'failure']).optional(),
      data: z
        .unknown()
        .refine((value) => Buffer.byteLength(JSON.stringify(value) ?? '') <= maxTextBytes, {
          error: 'Too large: the limit is 1 MiB of JSON.',
        })
        .describe('Any JSON, for programs that read the result.')
        .optional(),
      end: z
        .boolean()
        .describe("Finish the whole piece of work now, and cancel other agents' part in it.")
        .optional(),
    }),
  },
  layover_help: {
    description: 'Ask a person for help. No answer comes back to this run.',
    input: z.strictObject({
      summary: line('The question or the problem, in one line.'),
      detail: text('What you tried and what you need.').optional(),
      blocker: line('The kind of obstacle, such as access, tooling, ambiguity or decision.').optional(),
      fatal: z
        .boolean()
        .describe('True if you cannot go on. Exit after this call: a fresh run will be given the answer.')
        .optional(),
    }),
  },
  layover_wait: {
    description:
      'Set this work down until later, then exit. A fresh run of you is woken with the original message, your report and the reason. A run can do this once.',
    input: z.strictObject({
      until: line('A duration such as "30m", "4h" or "2d", or an ISO 8601 time with its offset.'),
      because: text('What you are waiting for, and what to do on waking.'),
      topic: line('A trigger with this topic wakes you early.').optional(),
    }),
  },
  layover_memory_read: {
    description: 'Read your memory: the notes that your earlier runs left.',
    input: z.strictObject({}),
  },
  layover_memory_write: {
    description: 'Add a note to your memory, for your later runs.',
    input: z.strictObject({ text: text('The note.') }),
  },
  layover_logbook_read: {
    description: 'Read the Logbook: the notes that all agents of this factory share.',
    input: z.strictObject({}),
  },
  layover_logbook_append: {
    description: 'Add a note to the Logbook, for every agent and person in this factory.',
    input: z.strictObject({ text: text('The note.') }),
  },
  layover_learn: {
    description:
      'Propose one short, lasting lesson for your later runs. It lapses unless it is found again. Leave out tool names, URLs and credentials.',
    input: z.strictObject({
      text: text('The lesson, in a sentence or two.'),
      impact: z
        .enum(['low', 'medium', 'high'])
        .describe("How much it changes what you do. A high one waits for a person's approval.")
        .optional(),
    }),
  },
} as const;

export type ToolName = keyof typeof tools;
export type ToolInput<Name extends ToolName> = z.infer<(typeof tools)[Name]['input']>;
export const toolNames = Object.keys(tools) as ToolName[];
