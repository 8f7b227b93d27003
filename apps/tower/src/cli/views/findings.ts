import type { Area, Finding } from '../../health/finding.ts';
import { counted } from '../../text.ts';
import { oneLine, paint, print } from '../output.ts';
import { wrap } from './layout.ts';
import { bold, dim } from './words.ts';

const titles: Record<Area, string> = {
  definition: 'Definition',
  runners: 'Programs and variables',
  tower: 'Tower',
  storage: 'Database and disk',
  state: 'Now',
  history: 'Recent history',
};
const colours = { ok: 'green', warning: 'yellow', error: 'red' } as const;
const indent = 11;

export function printFindings(findings: Finding[]): void {
  const hasSeveral = new Set(findings.flatMap(({ factory }) => factory ?? [])).size > 1;
  for (const [area, title] of Object.entries(titles)) {
    const own = findings.filter((finding) => finding.area === area);
    if (own.length > 0) print(bold(title));
    for (const { severity, message, fix, factory } of own) {
      const text = oneLine(hasSeveral && factory ? `${factory}: ${message}` : message);
      print(`  ${paint(colours[severity], severity.padEnd(indent - 2))}${wrap(text, indent).trimStart()}`);
      if (fix) print(wrap(dim(oneLine(fix)), indent));
    }
  }
  const count = (severity: Finding['severity']) =>
    findings.filter((each) => each.severity === severity).length;
  const verdict =
    count('error') > 0 ? 'An unattended night would go wrong' : 'Nothing found would spoil a night';
  print(`\n${verdict}: ${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}.`);
}
