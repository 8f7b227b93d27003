import { Badge, Panel } from '@layover/ui';
import type { Outputs } from '@/api/types.ts';
import { Sentence } from '@/common/sentence.tsx';

const tones = { error: 'bad', warning: 'warn', note: 'plain' } as const;

export function Findings({ check: { valid, findings } }: { check: Outputs['versions']['check'] }) {
  return (
    <Panel
      title="Validation"
      actions={
        <span role="status">
          <Badge tone={valid ? 'good' : 'bad'}>{valid ? 'Valid' : 'Not valid'}</Badge>
        </span>
      }
    >
      {findings.length === 0 && <p className="p-4 text-faint">No errors and no warnings.</p>}
      <ul className="divide-y">
        {findings.map(({ severity, file, line, cause, fix }) => (
          <li key={file + line + cause} className="wrap-anywhere space-y-1 px-4 py-2.5">
            <p className="font-mono text-faint text-xs">
              <Badge tone={tones[severity]}>{severity}</Badge> {file}:{line}
            </p>
            <p>
              <Sentence>{cause}</Sentence>{' '}
              <span className="text-faint">
                <Sentence>{fix}</Sentence>
              </span>
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
