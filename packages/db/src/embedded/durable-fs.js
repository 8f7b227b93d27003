import { fsyncSync } from 'node:fs';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { syncFolder } from './sync-folder.js';

/** Emscripten's number for EIO. */
const IO_ERROR = 29;

/** PGlite's own file system answers every fsync with success and does nothing. */
export class DurableFS extends NodeFS {
  /**
   * @override
   * @type {NodeFS['init']}
   */
  async init(pg, options) {
    const { emscriptenOpts } = await super.init(pg, options);
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addFsync] } };
  }
}

/** @param {any} module Emscripten's internals, which have no types. */
function addFsync({ NODEFS, FS }) {
  NODEFS.stream_ops.fsync = (/** @type {any} */ stream) => {
    try {
      if (FS.isDir(stream.node.mode)) syncFolder(NODEFS.realPath(stream.node));
      else fsyncSync(stream.nfd);
      return 0;
    } catch {
      return IO_ERROR;
    }
  };
}
