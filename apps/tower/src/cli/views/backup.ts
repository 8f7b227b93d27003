import { counted } from '../../text.ts';

export const contentsInWords = ({ factories = 0, runs = 0 }: Record<string, number>): string =>
  `${factories} ${factories === 1 ? 'factory' : 'factories'} and ${counted(runs, 'run')}`;
