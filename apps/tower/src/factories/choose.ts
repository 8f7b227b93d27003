import type { Factory } from '../engine/state.ts';
import type { World } from '../engine/world.ts';
import { LayoverError } from '../errors.ts';
import { listed } from '../text.ts';

/** The factory that a request names or, if it names none, the Tower's only one. */
export function chooseFactory(world: World, name: string | undefined): Factory {
  if (name !== undefined) return world.factory(name);
  const all = [...world.factories.values()];
  // A proposal under a new name must not make everybody name the factory that they already use.
  const active = all.filter(({ versionId }) => versionId !== null);
  const [only, another] = active.length > 0 ? active : all;
  if (only && !another) return only;
  throw only
    ? new LayoverError(
        'invalid',
        `This Tower serves ${listed(world.factories.keys())}. Name one with --factory.`,
      )
    : new LayoverError('not_found', 'This Tower has no factory yet. Load one with `layover push`.');
}
