'use client';
import { Button, Checkbox, Empty, Field, Input, Panel, Select } from '@layover/ui';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { api } from '@/api/client.ts';
import { fixed } from '@/api/refresh.ts';
import type { Version } from '@/api/types.ts';
import type { Fields } from '@/common/form.tsx';
import { Ask } from '@/common/form-dialog.tsx';
import { Link } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useDebounced } from '@/common/use-debounced.ts';
import { useDraft } from '@/common/use-draft.ts';
import { useSession } from '@/shell/session.tsx';
import { Acknowledge } from './activate.tsx';
import { Changes } from './changes.tsx';
import { Findings } from './findings.tsx';
import { SourceEditor } from './source-editor.tsx';

function Editor({ active }: { active: Version }) {
  // A draft stays with the version that it began from, so that saving it cannot undo a later one unseen.
  const [draft, keepDraft] = useDraft<{ base: Version; files: Version['files'] }>('files', active.factory);
  const { base, files } = draft ?? { base: active, files: active.files };
  const setFiles = (edited: Version['files']) => keepDraft({ base, files: edited });
  const { factory, id: version } = base;
  const { may, within } = useSession();
  const router = useRouter();
  const [asked, setFile] = useAddress('file');
  const names = Object.keys(files);
  const file =
    names.find((name) => name === asked) ?? names.find((name) => name.endsWith('.toml')) ?? names[0] ?? '';
  const settled = useDebounced(files, 250);
  const query = useQuery({
    queryKey: ['check', version, settled],
    queryFn: () => api.versions.check.mutate({ factory, version, files: settled }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    ...fixed,
  });
  const check = query.data;
  const ready = check?.valid && check.text !== '' && settled === files && !query.isFetching;
  const admin = may('admin');

  async function save(field: Fields) {
    const { id } = await api.versions.save.mutate({
      factory,
      version,
      files,
      ifActive: version,
      propose: field('propose') !== '',
      acknowledge: field('acknowledge') !== '',
    });
    keepDraft(undefined);
    router.push(within(`/factory?version=${id}`));
  }
  async function addFile(field: Fields) {
    setFiles({ ...files, [field('path')]: files[field('path')] ?? '' });
    setFile(field('path'));
  }

  return (
    <Page
      name="Edit the factory"
      above={
        <Link href="/factory" className="link">
          Factory
        </Link>
      }
      about="This makes a new version. The files on disk stay as they are, and pushing them replaces it."
      actions={
        <>
          <Button look="quiet" disabled={!draft} onClick={() => keepDraft(undefined)}>
            Undo all
          </Button>
          <Ask
            label={admin ? 'Save' : 'Propose'}
            button={{ look: 'primary', disabled: !ready }}
            title={admin ? 'Save this version' : 'Propose this version'}
            description={admin ? 'It becomes active at once.' : 'It waits in the inbox for an admin.'}
            submit={admin ? 'Save' : 'Propose'}
            done="The version is stored"
            onSubmit={save}
          >
            {admin && <Checkbox name="propose">Only propose it, for another admin to review</Checkbox>}
            {admin && check?.valid && check.dangerous && <Acknowledge worstCase={check.worstCase} />}
          </Ask>
        </>
      }
    >
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <Panel>
          <div className="flex justify-between gap-2 border-b p-2">
            <Select aria-label="File" value={file} onChange={(event) => setFile(event.target.value)}>
              {names.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
            <Ask
              label="Add a file"
              title="Add a prompt file"
              description="It is kept once an agent or another prompt names it."
              submit="Add"
              onSubmit={addFile}
            >
              <Field label="Path" hint="From the factory’s folder, as in prompts/tester.md.">
                <Input name="path" required />
              </Field>
            </Ask>
          </div>
          <SourceEditor
            key={file}
            file={file}
            text={files[file] ?? ''}
            faultyLines={
              check?.findings.flatMap((each) =>
                each.file === file && each.severity === 'error' ? each.line : [],
              ) ?? []
            }
            onChange={(text) => setFiles({ ...files, [file]: text })}
          />
        </Panel>
        <div className="min-w-0 space-y-4">
          <Loaded query={query}>{(checked) => <Findings check={checked} />}</Loaded>
          {check?.valid && <Changes diff={check} title="Your changes" />}
        </div>
      </div>
    </Page>
  );
}

export function EditPage() {
  const { factory, may } = useSession();
  // The version that is edited stays the same, whatever becomes active meanwhile.
  const query = useQuery({
    queryKey: ['editing', factory],
    queryFn: () => api.versions.show.query({ factory }),
    gcTime: 0,
    ...fixed,
  });
  if (!may('operator'))
    return (
      <Page name="Edit the factory">
        <Empty icon={Lock} title="This needs the operator role">
          Ask an admin.
        </Empty>
      </Page>
    );
  return <Loaded query={query}>{(active) => <Editor key={active.id} active={active} />}</Loaded>;
}
