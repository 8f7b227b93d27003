import { hashSource } from '@layover/config';
import { towers } from '@layover/db/schema';
import { sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { isRecentlySeen } from '../recovery/heartbeat.ts';
import { timeOf } from '../text.ts';
import { checkConfinement } from './confinement.ts';
import { type Finding, findingsAbout } from './finding.ts';
import { checkHistory } from './history.ts';
import { checkSetup } from './setup.ts';
import { checkState } from './state.ts';
import { checkDatabase, checkDisk } from './storage.ts';

const { ok, warning, error } = findingsAbout('tower');

async function checkTowers(tower: Tower): Promise<Finding[]> {
  const { id, host, takesRuns, seenAt } = towers;
  const listed = await tower.db
    .select({ id, host, takesRuns, seenAt, alive: sql<boolean>`${isRecentlySeen}` })
    .from(towers);
  const others = listed.filter((each) => each.id !== tower.id);
  const isServed = tower.supervisor.takesRuns || others.some((each) => each.alive && each.takesRuns);
  return [
    isServed
      ? ok(`A Tower is serving at ${tower.url}.`)
      : error('No Tower takes runs.', 'Start one with `layover serve`, without --watch-only.'),
    ...others
      .filter(({ alive }) => !alive)
      .map((each) =>
        warning(
          `The Tower on ${each.host} went away at ${timeOf(each.seenAt)} without being stopped.`,
          'Read its log, and start it again.',
        ),
      ),
  ];
}

export interface Examination {
  factory?: string;
  /** Leaves out the Tower's own process, for one that was opened only to be asked. */
  storedOnly?: boolean;
}

/** Everything that a Tower can tell about whether an unattended night would go well. It changes nothing. */
export async function examine(tower: Tower, { factory, storedOnly }: Examination) {
  const factories = await tower.engine.read((world, now) =>
    (factory === undefined ? [...world.factories.values()] : [world.factory(factory)]).map((each) => ({
      name: each.name,
      active: each.versionId
        ? { definition: world.definitionOf(each), state: checkState(world, each, now) }
        : null,
    })),
  );
  const findings = [...(await checkDatabase(tower)), await checkDisk(tower.dataDir)];
  if (!storedOnly) findings.push(...(await checkTowers(tower)), await checkConfinement(tower.confinement));
  if (!storedOnly && factories.length === 0)
    findings.push(error('The Tower has no factory.', 'Give it one with `layover push`.'));
  for (const { name, active } of factories) {
    const own = active
      ? [
          ...(storedOnly ? [] : await checkSetup(active.definition, tower.env)),
          ...active.state,
          ...(await checkHistory(tower.db, active.definition, tower.now())),
        ]
      : [findingsAbout('definition').error('No version is active.', 'Approve one in `layover inbox`.')];
    findings.push(...own.map((finding) => ({ ...finding, factory: name })));
  }
  const activeVersions = factories.flatMap(({ name, active }) =>
    active ? { factory: name, hash: hashSource(active.definition.source) } : [],
  );
  return { findings, activeVersions };
}
