import { useSearchParams } from 'next/navigation';

/** Changes the address's query without asking the server. Undefined or '' removes a key. */
export function setAddress(
  changes: Record<string, string | undefined>,
  how: 'push' | 'replace' = 'replace',
): void {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
  }
  history[`${how}State`](null, '', url);
}

/** State that lives in the address, so that every view can be linked to. */
export function useAddress(key: string) {
  const value = useSearchParams().get(key) || undefined;
  return [value, (next: string | undefined) => setAddress({ [key]: next })] as const;
}
