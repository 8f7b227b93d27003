import { CopyButton, Panel } from '@layover/ui';

export interface Secret {
  title: string;
  text: string;
}

export function ShownOnce({ secret }: { secret: Secret | undefined }) {
  if (!secret) return null;
  return (
    <Panel title={secret.title} actions={<CopyButton text={secret.text} />} className="border-signal">
      <div role="status" className="space-y-1 p-4">
        <code className="wrap-anywhere select-all text-xs">{secret.text}</code>
        <p className="text-faint text-xs">Copy it now. It is not shown again.</p>
      </div>
    </Panel>
  );
}
