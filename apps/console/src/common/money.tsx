import { Explained } from '@layover/ui';
import type { Cost } from '@/api/types.ts';
import { dollars } from './format.ts';

const signs = { reported: '', estimated: '≈ ', unreported: '≥ ' };

export const aboutSource = {
  reported: 'As the agent’s CLI reported it.',
  estimated: 'Estimated from tokens and prices.',
  unreported: 'A lower bound: a run did not report its cost.',
};

export const costText = ({ usd, source }: Cost) => signs[source] + dollars(usd);

/** An estimate or a lower bound is marked, and says so. Inside a link, use `costText`. */
export function Money({ cost }: { cost: Cost }) {
  return (
    <span className="whitespace-nowrap">
      {cost.source === 'reported' ? (
        costText(cost)
      ) : (
        <Explained as={aboutSource[cost.source]}>{costText(cost)}</Explained>
      )}
    </span>
  );
}
