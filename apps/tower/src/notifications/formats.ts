import type { Notify, NotifyEvent } from '@layover/config';
import { clip } from '../text.ts';
import type { Notice } from './notice.ts';

/** Slack refuses a whole message if one section has over 3,000 characters. */
const sectionLength = 2900;

const headings: Record<NotifyEvent, string> = {
  help: 'Help is needed',
  approval: 'A flight waits for approval',
  held: 'Work is held',
  stalled: 'Work has stalled',
  failed: 'Work has failed',
  interrupted: 'Work was interrupted',
  runner_paused: 'A runner is paused',
  reserve: 'The Reserve is running low',
  skipping: 'A schedule keeps skipping',
  incident: 'There was an incident',
  learning: 'A learning waits for approval',
  version: 'A version waits for review',
  finished: 'Work has finished',
};

const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function plainSection(text: string) {
  const fitted = clip(escaped(text), sectionLength).replace(/&\w*…$/, '…');
  return { type: 'section', text: { type: 'plain_text', text: fitted, emoji: false } };
}

/** Agents' words go only in `plain_text` sections. The top-level text is parsed for links, so it has none of them. */
function forSlack({ type, data: { factory, summary, detail } }: Notice, url: string) {
  const heading = escaped(`${headings[type]} in ${factory}`);
  const link = `<${escaped(url)}|Open in Layover>`;
  const own = (text: string) => ({ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } });
  return {
    text: `${heading}: ${link}`,
    blocks: [
      own(`*${heading}*`),
      ...[summary, detail ?? ''].filter((text) => text.trim()).map(plainSection),
      own(link),
    ],
    unfurl_links: false,
    unfurl_media: false,
  };
}

export function bodyOf(notice: Notice, format: Notify['format'], publicUrl: string): string {
  const { type, timestamp, path, data } = notice;
  const url = publicUrl + path;
  return JSON.stringify(
    format === 'slack' ? forSlack(notice, url) : { type, timestamp, data: { ...data, url } },
  );
}
