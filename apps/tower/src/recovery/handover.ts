import type { Db } from '@layover/db';
import { type Itinerary, type Note, type Run, taskAt } from '../engine/state.ts';
import { loadReports, loadTexts, type Report } from '../itineraries/texts.ts';
import { logbook, notesBy } from '../memory/read.ts';
import type { Section } from '../runs/section.ts';
import { clip } from '../text.ts';

const mostNotes = 20;
const longestQuote = 2000;
/** However many flights were sent, their quotes together stay near this size. */
const quoteBudget = 100_000;

export const quoted = (text: string): string => text.replace(/^/gm, '> ');

export function describeReport({ headline, body, outcome }: Report): string {
  const text = `${headline}${outcome ? ` (${outcome})` : ''}${body ? `\n${body}` : ''}`;
  return quoted(clip(text, longestQuote * 4));
}

function noteSection({ kind, by, question }: Note, text: string): Section {
  return kind === 'steer'
    ? {
        title: `Instruction from ${by}`,
        text: `A person has steered this work. Their instruction overrides the original request below, and any earlier instruction, wherever they differ.\n\n${quoted(text)}`,
      }
    : {
        title: `Answer from ${by}`,
        text: `This work stopped on:\n\n${quoted(question ?? '')}\n\nA person has answered. Go on with their answer:\n\n${quoted(text)}`,
      };
}

async function whatWasNoted(db: Db, earlier: Run[]): Promise<string[]> {
  const runIds = earlier.map(({ id }) => id);
  const notes = await notesBy(db, runIds, { most: mostNotes, length: longestQuote + 1 });
  const total = notes[0]?.total ?? 0;
  return [
    ...(total > mostNotes ? [`It wrote ${total} notes. These are the last ${mostNotes}.`] : []),
    ...notes.reverse().map(({ agent, text }) => {
      return `It wrote to ${agent === logbook ? 'the Logbook' : 'your memory'}:\n\n${quoted(clip(text, longestQuote))}`;
    }),
  ];
}

async function whatWasDone(db: Db, itinerary: Itinerary, earlier: Run[], task: number): Promise<string[]> {
  const sent = itinerary.flights.filter(({ fromTask, kind }) => fromTask === task && kind !== 'notice');
  const length = Math.min(longestQuote, Math.floor(quoteBudget / Math.max(1, sent.length)));
  const [textOf, reports, noted] = await Promise.all([
    loadTexts(
      db,
      itinerary.rootId,
      sent.map(({ sentBodyId }) => sentBodyId),
      length + 1,
    ),
    loadReports(db, itinerary.id),
    whatWasNoted(db, earlier),
  ]);
  const reported = reports.filter(({ runId }) => earlier.some(({ id }) => id === runId)).slice(-10);
  return [
    ...reported.map((report) => `It reported:\n\n${describeReport(report)}`),
    ...noted,
    sent.length === 0 ? 'It sent no flights.' : 'What follows was accepted already. Do not send it again.',
    ...sent.map(({ kind, toAgent, state, sentBodyId }) => {
      const what = kind === 'layover' ? 'A Layover' : `A flight to ${toAgent}`;
      return `${what} (${state}):\n\n${quoted(clip(textOf(sentBodyId), length))}`;
    }),
  ];
}

/** What a replacement run is told of the runs before it, and what people have said since the work began. */
export async function handoverFor(db: Db, itinerary: Itinerary, run: Run): Promise<Section[]> {
  const { notes } = taskAt(itinerary, run.task);
  const earlier = itinerary.runs.filter(
    (each) => each.task === run.task && each !== run && each.startedAt !== null,
  );
  const sections: Section[] = [];
  const previous = earlier.at(-1);
  if (previous) {
    const exit = previous.exitCode === null ? '' : `, with exit code ${previous.exitCode}`;
    const paragraphs = [
      `This is attempt ${run.attempt}. You take over from ${previous.id}, which ended as ${previous.status}${exit}:`,
      quoted(previous.detail),
      'It may have done part of the work. Anything that reaches outside, such as a push, a pull request, a comment or a deployment, may already have happened: look for it before you do it. Check the working tree too.',
      ...(await whatWasDone(db, itinerary, earlier, run.task)),
    ];
    sections.push({ title: 'Handover', text: paragraphs.join('\n\n') });
  }
  if (notes.length === 0) return sections;
  const textOf = await loadTexts(
    db,
    itinerary.rootId,
    notes.map(({ bodyId }) => bodyId),
  );
  return [...sections, ...notes.map((note) => noteSection(note, textOf(note.bodyId)))];
}
