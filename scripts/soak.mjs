// Runs the reference factory unattended, and judges it. With no options it prints its usage.
import { run } from './setup.mjs';
import { stageSuite } from './stage.mjs';

const program = await stageSuite('soak', ['agent.sh', '../../../../examples/reference']);
run(process.execPath, ['--expose-gc', program, ...process.argv.slice(2)]);
