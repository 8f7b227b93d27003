import { build } from './setup.mjs';

build(...process.argv.slice(2));
