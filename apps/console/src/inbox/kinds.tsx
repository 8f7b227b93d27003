import { cx, type Tone, washOf } from '@layover/ui';
import {
  CalendarX,
  CirclePause,
  CircleX,
  Fuel,
  GitMerge,
  GitPullRequestArrow,
  Hand,
  Lightbulb,
  type LucideIcon,
  MessageCircleQuestion,
  ShieldAlert,
  Stamp,
  Unplug,
} from 'lucide-react';
import type { InboxItem } from '@/api/types.ts';

export const kinds: Record<InboxItem['kind'], { label: string; icon: LucideIcon; tone: Tone }> = {
  help: { label: 'Help request', icon: MessageCircleQuestion, tone: 'warn' },
  approval: { label: 'Flight to approve', icon: Stamp, tone: 'warn' },
  held: { label: 'Held work', icon: Hand, tone: 'warn' },
  stalled: { label: 'Stalled join', icon: GitMerge, tone: 'bad' },
  failed: { label: 'Failed work', icon: CircleX, tone: 'bad' },
  interrupted: { label: 'Interrupted run', icon: Unplug, tone: 'bad' },
  runner_paused: { label: 'Paused runner', icon: CirclePause, tone: 'warn' },
  reserve: { label: 'Low Reserve', icon: Fuel, tone: 'warn' },
  skipping: { label: 'Skipped ticks', icon: CalendarX, tone: 'plain' },
  incident: { label: 'Incident', icon: ShieldAlert, tone: 'bad' },
  learning: { label: 'Learning', icon: Lightbulb, tone: 'plain' },
  version: { label: 'Version', icon: GitPullRequestArrow, tone: 'plain' },
};

export function KindIcon({ kind }: Pick<InboxItem, 'kind'>) {
  const { icon: Icon, tone } = kinds[kind];
  return (
    <span className={cx('shrink-0 rounded-md p-1.5', washOf[tone])}>
      <Icon />
    </span>
  );
}
