import { Banner, buttonClass, Term } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { CirclePause, Fuel, GitPullRequestArrow, OctagonX, ShieldOff, Unplug } from 'lucide-react';
import { api, trpc } from '@/api/client.ts';
import type { FactoryStatus } from '@/api/types.ts';
import { Action } from '@/common/action.tsx';
import { counted, dollars, fullTime } from '@/common/format.ts';
import { Link } from '@/common/link.tsx';
import { Sentence } from '@/common/sentence.tsx';
import { When } from '@/common/time.tsx';
import { useSession, useStatus } from './session.tsx';

const small = buttonClass({ small: true });

function GroundStopBanner({ status }: { status: FactoryStatus | undefined }) {
  const { factory, factories } = useSession();
  const everywhere = useQuery(trpc.tower.info.queryOptions()).data?.groundStop;
  const stop = everywhere ?? status?.groundStop;
  if (!stop) return null;
  const release = () => api.tower.releaseGroundStop.mutate(everywhere ? {} : { factory });
  return (
    <Banner
      tone="bad"
      icon={OctagonX}
      title={
        <>
          <Term word="Ground Stop" />
          {everywhere && factories.length > 1 && ' over every factory'}.
        </>
      }
      action={
        <Action small run={release} done="The Ground Stop is released">
          Release
        </Action>
      }
    >
      Nothing starts. Engaged by {stop.by} <When at={stop.at} />
      {stop.reason ? `: ${stop.reason}` : '.'}
    </Banner>
  );
}

function ReserveBanner({ reserve: { hold, low, spentUsd, limitUsd } }: Pick<FactoryStatus, 'reserve'>) {
  const { may } = useSession();
  if (!hold && !low) return null;
  return (
    <Banner
      tone={hold ? 'bad' : 'warn'}
      icon={Fuel}
      title={
        <>
          The <Term word="Reserve" />{' '}
          {hold ? `is holding ${counted(hold.waiting, 'run')}.` : 'is running low.'}
        </>
      }
      action={
        may('operator') && (
          <Link href="/factory/edit" className={small}>
            Raise it
          </Link>
        )
      }
    >
      {dollars(spentUsd)} of {dollars(limitUsd ?? 0)} is spent.{' '}
      {hold &&
        (hold.until ? (
          `Work goes on by itself at ${fullTime(hold.until)}.`
        ) : (
          <Sentence>{hold.detail}</Sentence>
        ))}
    </Banner>
  );
}

function ConfinementBanner() {
  const confinement = useQuery(trpc.tower.info.queryOptions()).data?.confinement;
  // Whoever passed --no-confine has nothing to mend.
  if (!confinement || confinement.confined || confinement.cause === 'switched_off') return null;
  return (
    <Banner tone="warn" icon={ShieldOff} title="Runs are not confined, and can read the Tower's secrets.">
      <Sentence>{confinement.detail}</Sentence>
    </Banner>
  );
}

export function Banners({ unreachable }: { unreachable: boolean }) {
  const status = useStatus().data;
  return (
    <>
      {unreachable && (
        <Banner tone="bad" icon={Unplug} title="The Tower cannot be reached.">
          This page shows what it last knew, and catches up by itself.
        </Banner>
      )}
      <GroundStopBanner status={status} />
      {status && <ReserveBanner reserve={status.reserve} />}
      {status?.pausedRunners.map(({ runner, detail, until }) => (
        <Banner
          key={runner}
          tone="warn"
          icon={CirclePause}
          title={`Runner ${runner} is paused.`}
          action={
            !until && (
              <Link href="/inbox?kind=help" className={small}>
                Open
              </Link>
            )
          }
        >
          <Sentence>{detail}</Sentence> {until && `It is tried again at ${fullTime(until)}.`}
        </Banner>
      ))}
      <ConfinementBanner />
      {status?.version.unreviewed && (
        <Banner
          tone="plain"
          icon={GitPullRequestArrow}
          title="Nobody has reviewed the active version."
          action={
            <Link href="/factory" className={small}>
              Review
            </Link>
          }
        />
      )}
    </>
  );
}
