import type { Notify, NotifyEvent } from '@layover/config';
import { costView, iso } from '../api/values.ts';
import type { InboxItem, Itinerary } from '../engine/state.ts';
import type { Report } from '../itineraries/texts.ts';
import { reportView } from '../itineraries/view.ts';

/** What a receiver is told. `path` becomes a link when it is sent, by a Tower that knows the public URL. */
export interface Notice {
  type: NotifyEvent;
  timestamp: string;
  path: string;
  data: { factory: string; summary: string; detail: string | null; [more: string]: unknown };
}

/** These help requests are what a pause or the Reserve becomes when it stops work. */
function alsoKnownAs({ key }: InboxItem): NotifyEvent | undefined {
  if (key.startsWith('reserve:')) return 'reserve';
  return key.startsWith('refused:') ? 'runner_paused' : undefined;
}

export const troubleKey = (factory: string, urlFrom: string): string => `notify:${factory}:${urlFrom}`;

export function wantsItem({ on, urlFrom }: Notify, item: InboxItem): boolean {
  const isAboutItself = item.key.startsWith('notify') && item.subject === urlFrom;
  return !isAboutItself && (!on || on.some((event) => event === item.kind || event === alsoKnownAs(item)));
}

export function noticeOfItem(item: InboxItem, factory: string): Notice {
  const { id: itemId, kind, category, summary, detail, itineraryId, runId } = item;
  return {
    type: kind,
    timestamp: iso(item.createdAt),
    path: `/inbox?item=${itemId}&factory=${encodeURIComponent(factory)}`,
    data: { factory, summary, detail, itemId, category, itineraryId, runId },
  };
}

export function noticeOfFinish(itinerary: Itinerary, report: Report | undefined, now: number): Notice {
  const { id: itineraryId, factory, pipeline, title, detail, cost, costSource } = itinerary;
  const outcome = report?.outcome ? ` (${report.outcome})` : '';
  return {
    type: 'finished',
    timestamp: iso(now),
    path: `/itineraries/${itineraryId}`,
    data: {
      ...{ factory, itineraryId, pipeline, summary: title },
      detail: report ? `${report.headline}${outcome}\n${detail}` : detail,
      cost: costView(cost, costSource),
      result: report ? reportView(report) : null,
    },
  };
}
