// Runs one part of the benchmark. See bench/run.
import { withSteal } from './cost.mjs';
import * as growth from './growth.mjs';
import { neighbours } from './neighbours.mjs';
import { peers } from './peers.mjs';

await withSteal({ peers, neighbours, ...growth }[process.argv[2]]);
process.exit();
