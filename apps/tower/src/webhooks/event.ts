import { parseTemplate, type Webhook } from '@layover/config';
import { label, longText } from '../api/inputs.ts';
import { LayoverError } from '../errors.ts';
import type { Work } from '../itineraries/trigger.rules.ts';
import { at, parseObject, shownAt } from '../runners/json.ts';
import { clip, listed } from '../text.ts';

/** The signed bytes say how they are encoded. `Content-Type` is unsigned, and could make one event read as another. */
export function decodeEvent(body: Buffer): object {
  const text = new TextDecoder().decode(body);
  const fields = parseObject(
    text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text,
  );
  if (fields) return fields;
  throw new LayoverError(
    'invalid',
    'This event is not a JSON object. Send one, as it is or as the form field "payload".',
  );
}

/** Why a pipeline has no use for an event, or undefined if it has. */
export function whyIgnored({ events, when }: Webhook, type: string, fields: object): string | undefined {
  if (events.length > 0 && !events.includes(type))
    return `This pipeline takes ${listed(events)}, and this event is "${clip(type, 100)}".`;
  const unmet = Object.entries(when).find(
    ([path, wanted]) => !wanted.some((value) => value === at(fields, path)),
  );
  return unmet && `Its ${unmet[0]} is not one that this pipeline takes.`;
}

const fill = (template: string, valueAt: (path: string) => string): string =>
  (parseTemplate(template) ?? [])
    .map((part) => (typeof part === 'string' ? part : valueAt(part.path)))
    .join('');

/** A gap in a key, topic or ref would make unrelated events look alike, and so would a number that JSON rounded. */
function identify(name: string, template: string | undefined, fields: object): string | undefined {
  if (template === undefined) return undefined;
  const text = fill(template, (path) => {
    const value = at(fields, path);
    if (
      Number.isSafeInteger(value) ||
      typeof value === 'boolean' ||
      (typeof value === 'string' && value !== '')
    )
      return String(value);
    throw new LayoverError(
      'invalid',
      `The ${name} needs {${path}}, and this event has no text or exact whole number there. Correct the template, or narrow \`events\` or \`when\`.`,
    );
  });
  const { data } = label.safeParse(text);
  if (data) return data;
  throw new LayoverError(
    'invalid',
    `The ${name} comes to over 1,000 characters. Build it from shorter fields.`,
  );
}

/** The work that an event asks for. A value is filled in once, so braces in it stay text. */
export function workFor(webhook: Webhook, type: string, fields: object): Work {
  const text =
    webhook.body === undefined
      ? `Webhook event ${clip(type, 100)}\n\n${shownAt({ fields }, 'fields')}`
      : fill(webhook.body, (path) => shownAt(fields, path));
  const { data: body } = longText.safeParse(text);
  if (body === undefined) {
    throw new LayoverError(
      'invalid',
      'The body comes to nothing, or to over 1 MiB. Give `body` a template with other fields.',
    );
  }
  return {
    body,
    key: identify('key', webhook.key, fields),
    topic: identify('topic', webhook.topic, fields),
    ref: identify('ref', webhook.ref, fields),
  };
}
