import { Button, Input } from '@layover/ui';
import { useMutation } from '@tanstack/react-query';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useRef } from 'react';
import { api, messageOf } from '@/api/client.ts';
import { useAddress } from '@/common/use-address.ts';
import { useHotkey } from '@/common/use-hotkey.ts';
import type { Place } from './use-excerpt.ts';

/** The Tower searches, so that the browser never needs the whole transcript. */
export function Search({ id, at, onFound }: { id: string; at: Place; onFound(offset: number): void }) {
  const [sought, setSought] = useAddress('find');
  const box = useRef<HTMLInputElement>(null);
  useHotkey('/', () => box.current?.focus());
  const search = useMutation({
    async mutationFn(backwards: boolean) {
      const text = box.current?.value;
      setSought(text);
      if (!text) return undefined;
      const from = text === sought && at !== 'end' ? at : undefined;
      let { offset } = await api.runs.search.query({ id, text, from, backwards });
      if (offset === null && from !== undefined)
        ({ offset } = await api.runs.search.query({ id, text, backwards }));
      if (offset !== null) onFound(offset);
      return offset;
    },
  });
  const onKeyDown = ({ key, shiftKey }: React.KeyboardEvent) => key === 'Enter' && search.mutate(shiftKey);
  return (
    <div className="flex items-center gap-1 max-sm:w-full">
      <Input
        ref={box}
        type="search"
        aria-label="Search the transcript"
        placeholder="Search"
        maxLength={1000}
        defaultValue={sought}
        className="flex-1"
        onKeyDown={onKeyDown}
      />
      <Button
        small
        look="quiet"
        icon={ChevronUp}
        aria-label="Previous match"
        onClick={() => search.mutate(true)}
      />
      <Button
        small
        look="quiet"
        icon={ChevronDown}
        aria-label="Next match"
        busy={search.isPending}
        onClick={() => search.mutate(false)}
      />
      <span role="status" className="text-bad text-xs">
        {search.error ? messageOf(search.error) : search.data === null && 'No match'}
      </span>
    </div>
  );
}
