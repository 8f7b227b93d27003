import { parseDuration } from '@layover/config';
import * as z from 'zod';

// Each message completes the sentence "KEY must be …".
const text = z.string('text in quotes').regex(/\S/, 'text that is not empty');
const truth = z.boolean('true or false, without quotes');
const between = (number: z.ZodNumber, least: number, most: number) =>
  number.refine((value) => value >= least && value <= most, `from ${least} to ${most}`);

export const messageSchema = z.strictObject(
  { to: text, body: text.optional(), key: text.optional() },
  `an agent's name, or { to = "name", body = "text" }`,
);

const messages = z.preprocess(
  (value) => [value].flat().map((item) => (typeof item === 'string' ? { to: item } : item)),
  z.array(messageSchema),
);

const duration = 'a duration from "1m" up, such as "30m", "4h" or "2d"';

export const stepSchema = z.strictObject(
  {
    times: between(z.int('a whole number'), 1, 1000).optional(),
    usd: between(z.number('a number, without quotes or signs'), 0, 1_000_000).optional(),
    report: text.optional(),
    outcome: z.enum(['success', 'failure'], '"success" or "failure"').optional(),
    end: truth.optional(),
    send: messages.optional(),
    help: text.optional(),
    wait: z
      .string(duration)
      .refine((value) => (parseDuration(value) ?? 0) >= 60_000, duration)
      .optional(),
    hang: truth.optional(),
    exit: between(z.int('a whole number'), 0, 255).optional(),
  },
  'a table that starts with [[runs.AGENT]]',
);

export const scenarioSchema = z.strictObject({
  approvals: z.enum(['approve', 'reject', 'wait'], '"approve", "reject" or "wait"').default('approve'),
  reply: text.optional(),
  runs: z
    .record(
      z.string(),
      z.array(stepSchema, 'a table in double brackets: [[runs.AGENT]]'),
      "tables that start with [[runs.AGENT]], with an agent's name",
    )
    .default({}),
});

export type Step = z.infer<typeof stepSchema>;
export type ScenarioFile = z.infer<typeof scenarioSchema>;
