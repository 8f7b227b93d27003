import type { Decision, Learning } from '../../learnings/learning.rules.ts';
import { counted } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, paint, print, printJson } from '../output.ts';
import { printWrapped } from '../views/layout.ts';
import { printMore } from '../views/more.ts';

interface Options extends GlobalOptions {
  state?: Learning['state'];
  run?: string;
  limit: number;
  cursor?: string;
}

const standing = ({ state, runsLeft }: { state: string; runsLeft: number | null }): string =>
  runsLeft === null ? state : `${state} for ${counted(runsLeft, 'more run')}`;

export const run = (options: Options, agent?: string) =>
  withTower(options, async ({ api, factory }) => {
    const query = { factory: await factory(), agent, state: options.state, run: options.run };
    const { limit, cursor } = options;
    const page = await api.learnings.list.query({ ...query, limit, cursor });
    if (options.json) return printJson(page);
    const { items } = page;
    if (items.length === 0) print('There are no such learnings.');
    for (const each of items) {
      print(`${paint('bold', each.id)}  ${oneLine(each.agent)}, ${each.impact} impact, ${standing(each)}`);
      printWrapped(oneLine(each.text), 2);
    }
    printMore(page);
  });

export const deciding = (decision: Decision) => (options: GlobalOptions, id: string) =>
  withTower(options, async ({ api }) => {
    const learning = await api.learnings[decision].mutate({ id });
    if (options.json) printJson(learning);
    else print(`${learning.id} is now ${standing(learning)}.`);
  });
