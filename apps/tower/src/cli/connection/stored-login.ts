import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../ids.ts';
import { loginFolder } from '../../login-folder.ts';

export const loginFile = (url: string): string => join(loginFolder(), sha256(url).slice(0, 32));

export const storedToken = (url: string): string | undefined =>
  existsSync(loginFile(url)) ? readFileSync(loginFile(url), 'utf8').trim() : undefined;

export function storeToken(url: string, token: string): void {
  const draft = `${loginFile(url)}.${process.pid}`;
  mkdirSync(loginFolder(), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${token}\n`, { mode: 0o600, flush: true });
  renameSync(draft, loginFile(url));
}

export const forgetToken = (url: string): void => rmSync(loginFile(url), { force: true });
