import { knownNames, safeNames } from './names.ts';
import type { Rule } from './rule.ts';

export const rules: Rule[] = [safeNames, knownNames];
export const diskRules: Rule[] = [];
