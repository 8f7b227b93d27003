import { Button, Checkbox, Textarea } from '@layover/ui';
import { api } from '@/api/client.ts';
import { refreshNow } from '@/api/refresh.ts';
import { Form } from '@/common/form.tsx';
import { compact } from '@/common/format.ts';
import { Sentence } from '@/common/sentence.tsx';

/** A browser takes seconds over a text box with megabytes in it. */
const boxChars = 200_000;

export interface NotesDraft {
  basedOn: number;
  /** The start of a long document, which is not in the box. */
  earlier: string;
  text: string;
}

export function draftOf({ text, revision }: { text: string; revision: number }): NotesDraft {
  const cut = text.length > boxChars ? text.lastIndexOf('\n', text.length - boxChars) + 1 : 0;
  return { basedOn: revision, earlier: text.slice(0, cut), text: text.slice(cut) };
}

interface Props {
  shelf: { factory: string | undefined; agent: string | undefined };
  draft: NotesDraft;
  onChange(draft: NotesDraft | undefined): void;
}

export function NotesEditor({ shelf, draft, onChange }: Props) {
  const { basedOn, earlier, text } = draft;
  const close = () => onChange(undefined);
  const exporting = shelf.agent ? `layover memory export ${shelf.agent}` : 'layover logbook export';
  return (
    <div className="p-4">
      <Form
        submit="Save"
        done="Saved"
        beside={
          <Button look="quiet" onClick={close}>
            Discard
          </Button>
        }
        onSubmit={(field) =>
          api.memory.edit
            .mutate({ ...shelf, basedOn, text: field('shorten') ? text : earlier + text })
            // Or the next edit could start from the text before this one.
            .then(refreshNow)
            .then(close)
        }
      >
        {earlier && (
          <>
            <p className="text-soft">
              <Sentence>{`The box holds only the end of these notes. To edit all of them, use \`${exporting}\`.`}</Sentence>
            </p>
            <Checkbox name="shorten">
              Delete the {compact(earlier.length)} characters before it. History keeps them.
            </Checkbox>
          </>
        )}
        <Textarea
          aria-label="Notes"
          rows={18}
          autoFocus
          value={text}
          className="font-mono"
          onChange={(event) => onChange({ ...draft, text: event.target.value })}
        />
        <p className="text-faint text-xs">Notes that agents add meanwhile are kept after your text.</p>
      </Form>
    </div>
  );
}
