import { focusManager } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';

export const useVisible = () =>
  useSyncExternalStore(
    focusManager.subscribe,
    () => focusManager.isFocused(),
    () => true,
  );
