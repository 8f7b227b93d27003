import { useEffect } from 'react';
import { useVisible } from '@/common/use-visible.ts';
import { api } from './client.ts';
import { refreshSoon } from './refresh.ts';

const name = 'layover-changes';
const retryMs = 1000;

/** Calls `tell` at each change and each failure, until `signal` fires. */
async function listen(signal: AbortSignal, tell: () => void): Promise<void> {
  while (!signal.aborted) {
    await new Promise<void>((resolve) => {
      const end = () => {
        signal.removeEventListener('abort', end);
        subscription.unsubscribe();
        resolve();
      };
      const subscription = api.tower.changes.subscribe(undefined, {
        onData: tell,
        // The browser's own reconnection is slow, and gives up for good at the first 502.
        onConnectionStateChange: ({ error }) => error && end(),
        onError: end,
        onComplete: end,
      });
      signal.addEventListener('abort', end);
    });
    if (signal.aborted) return;
    tell();
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
}

/**
 * Keeps the page current. A browser allows six connections to a host, so one visible tab holds the
 * stream and tells the others. Plain HTTP has no locks off loopback, and there each visible tab holds one.
 */
export function useChanges(): void {
  const visible = useVisible();
  useEffect(() => {
    if (!visible) return;
    const stop = new AbortController();
    const { signal } = stop;
    const tabs = new BroadcastChannel(name);
    tabs.onmessage = refreshSoon;
    const hold = () =>
      listen(signal, () => {
        tabs.postMessage(null);
        refreshSoon();
      });
    (isSecureContext ? navigator.locks.request(name, { signal }, hold) : hold()).catch(() => {});
    return () => {
      stop.abort();
      tabs.close();
    };
  }, [visible]);
}
