// Runs one part of the benchmark. See bench/run.
import * as growth from './growth.mjs';
import { peers } from './peers.mjs';

await { peers, ...growth }[process.argv[2]]();
process.exit();
