import { closeSync, fsyncSync, openSync } from 'node:fs';

/**
 * Windows cannot sync a folder, and journals its entries anyway.
 * @param {string} path
 */
export function syncFolder(path) {
  if (process.platform === 'win32') return;
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
