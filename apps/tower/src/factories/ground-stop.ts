import { existsSync, readFileSync, rmSync } from 'node:fs';
import { type Actor, audit } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import { clip } from '../text.ts';
import { groundStopFile } from '../tower-files.ts';
import { cleanText } from '../transcripts/mask.ts';
import { engageGroundStop, releaseGroundStop } from './ground-stop.rules.ts';

const byFile = { name: 'the GROUND_STOP file' };
const lookEveryMs = 100;

const reasonIn = (text = ''): string | undefined => clip(cleanText(text).trim(), 1000) || undefined;

function reasonInFile({ dataDir }: Tower): string | undefined {
  try {
    return reasonIn(readFileSync(groundStopFile(dataDir), 'utf8'));
  } catch {
    // That it is there is all that counts.
    return undefined;
  }
}

/** Engages a Ground Stop over one factory, or all. Every token is dead when it resolves. */
export function engage(
  tower: Tower,
  actor: Actor,
  { factory, reason: given }: { factory?: string; reason?: string },
) {
  const reason = reasonIn(given);
  return tower.engine.decide((turn) => {
    const covered = factory === undefined ? null : turn.world.factory(factory);
    const stopped = engageGroundStop(turn, covered, { by: actor.name, at: turn.now, reason });
    audit(turn, actor, 'ground_stop.engage', { factory, detail: { reason } });
    return { stoppedRuns: stopped };
  });
}

/** Releases one factory's Ground Stop, or every one. `stillEngaged` says that a wider one remains. */
export function release(tower: Tower, actor: Actor, { factory }: { factory?: string }) {
  return tower.engine.decide((turn) => {
    const { world } = turn;
    if (factory === undefined) {
      rmSync(groundStopFile(tower.dataDir), { force: true });
      tower.supervisor.grounded = false;
    }
    const covered = factory === undefined ? [null, ...world.factories.values()] : [world.factory(factory)];
    for (const each of covered) releaseGroundStop(turn, each);
    audit(turn, actor, 'ground_stop.release', { factory });
    return { stillEngaged: world.groundStop !== null };
  });
}

/** Makes the database agree with the file. Removing the file releases only a Ground Stop that it engaged. */
function storeFileState(tower: Tower): Promise<void> {
  return tower.engine.decide((turn) => {
    const { groundStop } = turn.world;
    if (tower.supervisor.grounded && !groundStop) {
      engageGroundStop(turn, null, {
        by: byFile.name,
        at: turn.now,
        reason: reasonInFile(tower),
        fileOf: tower.id,
      });
      audit(turn, byFile, 'ground_stop.engage');
    } else if (!tower.supervisor.grounded && groundStop?.fileOf === tower.id) {
      releaseGroundStop(turn, null);
      audit(turn, byFile, 'ground_stop.release');
    }
  });
}

/** Watches for the file, which stops this Tower's runs at once, with or without a database. */
export function watchGroundStopFile(tower: Tower): () => void {
  const { supervisor, engine, log } = tower;
  let stored = false;
  let storing = false;
  function look(): void {
    const grounded = existsSync(groundStopFile(tower.dataDir));
    if (grounded !== supervisor.grounded) stored = false;
    supervisor.grounded = grounded;
    if (grounded)
      supervisor.cutOffAll({
        kind: 'halted',
        detail: `Stopped by a Ground Stop, engaged by ${byFile.name}.`,
      });
    if (stored || storing) return;
    stored = storing = true;
    storeFileState(tower)
      .catch((err) => {
        stored = false;
        log.debug({ err }, 'The state of the GROUND_STOP file was not stored');
      })
      .finally(() => {
        storing = false;
      });
  }
  engine.on('commit', ({ world }) => {
    if (supervisor.grounded && !world.groundStop) stored = false;
  });
  look();
  const timer = setInterval(look, lookEveryMs);
  return () => clearInterval(timer);
}
