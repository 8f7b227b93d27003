import { lastRunOf, type Note, type Run, type Task, taskAt } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { sha256 } from '../ids.ts';
import { continueTask } from '../recovery/continue.rules.ts';
import { closeTask } from '../runs/tasks.rules.ts';

export interface HelpRequest {
  summary: string;
  detail?: string;
  category?: string;
  /** Whether the work cannot go on without an answer. */
  fatal?: boolean;
}

/** The same question from the same agent is one request, whichever run asks it, and one answer serves all. */
export function askForHelp(turn: Turn, run: Run, { summary, detail, category, fatal }: HelpRequest): void {
  const question = summary.toLowerCase().replace(/\s+/g, ' ');
  const key = `help:${sha256(JSON.stringify([run.factory, run.agent, question]))}`;
  const { factory, itineraryId, id: runId } = run;
  turn.records.inbox.push({
    raise: { key, kind: 'help', factory, itineraryId, runId, summary, detail, category },
  });
  if (fatal)
    turn.setTask(taskAt(turn.world.itinerary(itineraryId), run.task), { helpKey: key, answered: false });
}

export function addNote(turn: Turn, task: Task, note: Omit<Note, 'bodyId'>, text: string): void {
  const bodyId = turn.keep(turn.world.itinerary(task.itineraryId), text);
  turn.setTask(task, { notes: [...task.notes, { ...note, bodyId }] });
}

/** Continues work that a help request stopped. If its run has yet to exit, that happens when it does. */
export function answerHelp(
  turn: Turn,
  task: Task,
  reply: { by: string; question: string; text: string },
): void {
  addNote(turn, task, { kind: 'answer', by: reply.by, question: reply.question }, reply.text);
  if (task.hold === 'help') continueTask(turn, task);
  else turn.setTask(task, { helpKey: null, answered: task.state === 'live' });
}

/** Lets go of work that was waiting for a person who has dismissed it. */
export function abandon(turn: Turn, task: Task): void {
  const itinerary = turn.world.itinerary(task.itineraryId);
  if (task.hold !== 'help' && task.hold !== 'recovery') {
    turn.setTask(task, { helpKey: null });
    return;
  }
  closeTask(turn, task, 'done');
  // The run's ending has just been dismissed, so it must not come back as an item of its own.
  const seen = `ended:${lastRunOf(itinerary, task)?.id}`;
  turn.setItinerary(itinerary, { concerns: [...itinerary.concerns, seen] });
}
