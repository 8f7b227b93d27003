import { type Finding, hashSource, loadFactory } from '@layover/config';
import { counted, shortHash } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { compareWithLastSeen } from '../last-seen.ts';
import { locate } from '../load-definition.ts';
import { oneLine, paint, plain, print, printJson } from '../output.ts';

const colours = { error: 'red', warning: 'yellow', note: 'cyan' } as const;

function printFinding({ file, line, severity, cause, fix }: Finding): void {
  print(`${paint('bold', `${file}:${line}:`)} ${paint(colours[severity], `${severity}:`)} ${plain(cause)}`);
  print(`  ${plain(fix)}`);
}

export async function run(options: GlobalOptions & { strict?: boolean }): Promise<number> {
  const { definition, findings: found } = loadFactory(options.config);
  // A change is reported once only, so it does not fail --strict: the same files always get the same verdict.
  const ok =
    definition !== undefined && !(options.strict && found.some(({ severity }) => severity === 'warning'));
  const changes = definition ? await compareWithLastSeen(options, definition.source) : [];
  const findings = locate(options.config, [...found, ...changes]);
  const count = (severity: Finding['severity']) =>
    findings.filter((each) => each.severity === severity).length;
  const hash = definition && hashSource(definition.source);
  if (options.json) {
    printJson({ ok, name: definition?.name, hash, findings });
    return ok ? 0 : 1;
  }
  findings.forEach(printFinding);
  if (findings.length > 0) print();
  const tally = `${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}`;
  if (!ok) {
    print(paint('red', `${tally}${definition ? ', which --strict does not allow' : ''}.`));
    return 1;
  }
  const { name, agents, pipelines, routes } = definition;
  const parts = [
    counted(agents.size, 'agent'),
    counted(pipelines.size, 'pipeline'),
    counted(routes.length, 'route'),
  ];
  if (count('warning') > 0) parts.push(counted(count('warning'), 'warning'));
  print(
    `${oneLine(name)} is ${paint('green', 'valid')}: ${parts.join(', ')}. Version ${hash && shortHash({ hash })}.`,
  );
  return 0;
}
