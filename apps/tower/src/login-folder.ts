import { join } from 'node:path';
import envPaths from 'env-paths';

/** Where `layover login` keeps its tokens, one file for each Tower. Runs must not be able to read it. */
export const loginFolder = (): string => join(envPaths('layover', { suffix: '' }).config, 'logins');
