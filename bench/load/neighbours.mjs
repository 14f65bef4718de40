// What a well-behaved client sees beside one that is not, against what it sees on the same gateway when that is idle.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from './client.mjs';
import { cpu, peakMiB, tenths, WARM_UP } from './cost.mjs';
import { Gateway } from './gateway.mjs';
import { httpUpstream, scratch, start } from './processes.mjs';
import { LOADS } from './unruly-client.mjs';

const CLIENT = path.join(import.meta.dirname, 'unruly-client.mjs');
const SERVER = path.join(import.meta.dirname, 'unruly-server.mjs');
const [IDLE_MS, LOADED_MS, SETTLE_MS, PATIENCE_MS] = [3000, 6000, 1000, 5000];
const WRITTEN = 'a line of ordinary text\n'.repeat(4200);

/** The well-behaved client's calls, each with the milliseconds between two of them. */
const CALLS = {
  small: { every: 5, make: (client, line) => client.timed(line) },
  write: { every: 20, make: (client, line) => client.timed(line, 1, WRITTEN) },
  result: { every: 20, make: (client, line) => client.timed(line, 200_000) },
};

/** The well-behaved client's open sockets. It opens another only when all are in use. */
const spare = [];

/** Calls go out on schedule whether or not earlier ones are back, so that a stall counts against all that it delays. */
async function sample(client, { every, make }, ms) {
  const times = [];
  for (const end = performance.now() + ms; performance.now() < end; await sleep(every)) {
    const line = spare.shift() ?? client.line();
    const answered = make(client, line).then(took => (spare.push(line), took), () => Infinity);
    times.push(Promise.race([answered, sleep(PATIENCE_MS, Infinity)]));
  }
  return Promise.all(times);
}

/** Work that a load has left queued would slow the next idle calls, and so flatter every ratio. */
async function settled(child) {
  for (let before = -Infinity; cpu(child) - before > SETTLE_MS * 100; await sleep(SETTLE_MS)) before = cpu(child);
}

export async function neighbours() {
  const files = path.join(scratch, 'files');
  fs.mkdirSync(files);
  for (let n = 0; n < 50_000; n++) fs.writeFileSync(path.join(files, `file${n}.txt`), '');
  const gateway = await Gateway.start({ url: `http://127.0.0.1:${await httpUpstream()}` });
  const { mcpServers, connections, policies } = gateway.config;
  const tools = { ...mcpServers.bench.tools, save: { kind: 'edit', arguments: { path: 'write', content: 'text' } } };
  mcpServers.far = { url: `http://127.0.0.1:${await httpUpstream(SERVER)}`, tools };
  mcpServers.near = { command: process.execPath, args: [SERVER], tools };
  policies.unruly = { mode: 'auto', deny: policies.working.deny };
  connections.unruly = { ...connections.worker, policy: 'unruly', token: `${connections.worker.token}0` };
  gateway.save();
  await gateway.ready();

  const client = await gateway.connect();
  await client.runFor(32, WARM_UP / 2);
  spare.push(...Array.from({ length: 16 }, () => client.line()));
  for (const call of [CALLS.write, CALLS.result]) await sample(client, call, WARM_UP * 100);

  const idle = { small: [], write: [], result: [] };
  const runs = [];
  for (const [name, { beside = 'small' }] of Object.entries(LOADS).filter(([name]) => name.includes(process.env.LOAD ?? ''))) {
    idle[beside].push(...(await sample(client, CALLS[beside], IDLE_MS)));
    const unruly = start(process.execPath, [CLIENT, name, gateway.port, connections.unruly.token, JSON.stringify({ files, ms: LOADED_MS })], {}, 'ipc');
    const heard = () => Promise.race([once(unruly, 'message'), sleep(30_000, [`no word: ${unruly.errors}`])]);
    await heard();
    const [spent, outcomes] = [cpu(gateway.child), heard()];
    const times = await sample(client, CALLS[beside], LOADED_MS);
    runs.push({ name, beside, times, busy: (cpu(gateway.child) - spent) / LOADED_MS / 10, outcomes: (await outcomes)[0] });
    await settled(gateway.child);
  }

  const figures = times => [0.5, 0.99].map(q => quantile(times, q));
  console.table(Object.fromEntries(Object.entries(idle).filter(([, times]) => times.length).map(([call, times]) => {
    const [median, p99] = figures(times).map(ms => Math.round(ms * 1000));
    return [`idle, ${call}`, { 'median µs': median, 'p99 µs': p99 }];
  })));
  console.table(Object.fromEntries(runs.map(({ name, beside, times, busy, outcomes }) => {
    const [median, p99] = figures(times).map((ms, n) => ms / figures(idle[beside])[n]);
    const failed = times.filter(took => took === Infinity).length;
    return [name, {
      'call': beside,
      'median ×': tenths(median),
      'p99 ×': tenths(p99),
      'slowest ms': Math.round(Math.max(...times)),
      'target': median <= 3 && p99 <= 10 && !failed ? 'met' : 'missed',
      'gateway CPU %': Math.round(busy),
      'the load': outcomes,
    }];
  })));
  console.log(`Peak memory: ${peakMiB(gateway.child)} MiB`);
}
