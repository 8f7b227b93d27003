import type * as z from 'zod';
import { error, type KeyPath, type Problem } from '../findings.ts';
import type { webhookTable } from '../schema/pipelines.ts';
import { parseTemplate, type TemplatePart } from '../template.ts';
import { required } from './rule.ts';

const isField = (part: TemplatePart | undefined) => typeof part === 'object';

function templateProblem(name: string, template: string, at: KeyPath): Problem | undefined {
  const parts = parseTemplate(template);
  const howTo = 'Write a field of the event as {issue.number}';
  if (!parts || /\{\{\s*[\w-]+(\.[\w-]+)+\s*\}\}/.test(template)) {
    const fix = `${howTo}, with single braces and no spaces. {{ and }} stand for plain braces.`;
    return error(at, `The template for ${name} has a brace that is no part of a field.`, fix);
  }
  if (name === 'key' && !parts.some(isField)) {
    return error(at, 'This key names no field, so only the first event would ever start work.', `${howTo}.`);
  }
  if (name === 'body' || name === 'ref') return undefined;
  if (!parts.some((part, index) => isField(part) && isField(parts[index + 1]))) return undefined;
  const cause = `Two fields touch in this ${name}, so 1 and 23 would give the same as 12 and 3.`;
  return error(at, cause, 'Put a character such as # between them.');
}

export function* checkWebhook(webhook: z.input<typeof webhookTable>, at: KeyPath): Generator<Problem> {
  yield* required(webhook, at, 'secret_from', '"WEBHOOK_SECRET"');
  if (webhook.wake_only) yield* required(webhook, at, 'topic', '"pr-{pull_request.number}"');
  for (const name of ['body', 'key', 'topic', 'ref'] as const) {
    const template = webhook[name];
    const problem = template && templateProblem(name, template, [...at, name]);
    if (problem) yield problem;
  }
}
