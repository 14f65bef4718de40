// Starts what is measured, and reads its costs from Linux's /proc. Everything ends with this process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from './client.mjs';

export const WARM_UP = Number(process.env.WARM_UP ?? 20);
export const SERVER = path.join(import.meta.dirname, 'server.mjs');
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'toolgate-bench-'));

const started = [];
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
process.on('exit', () => {
  for (const child of started) child.kill('SIGKILL');
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export function start(command, args, env = {}) {
  const child = spawn(command, args.map(String), { env: { ...process.env, ...env }, stdio: ['pipe', 'ignore', 'pipe'] });
  child.errors = '';
  child.stderr.on('data', text => (child.errors = (child.errors + text).slice(-2000)));
  started.push(child);
  return child;
}

export async function stop(child) {
  if (child.kill()) await once(child, 'exit');
}

export async function sparePort() {
  const probe = net.createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Repeats `attempt` until it stops throwing, for as long as the child lives and at most a minute. */
export async function whenUp(child, attempt) {
  for (const end = Date.now() + 60_000; ; await sleep(20)) {
    try {
      return await attempt();
    } catch (error) {
      if (child.exitCode !== null || Date.now() > end) throw new Error(`${child.spawnfile}: ${error.message}\n${child.errors}`);
    }
  }
}

/** The upstream on HTTP; resolves to its port. */
export async function httpUpstream() {
  const port = await sparePort();
  await whenUp(start(process.execPath, [SERVER, port]), () => fetch(`http://127.0.0.1:${port}`));
  return port;
}

/** User and system time of all threads, in microseconds. */
export function cpu({ pid }) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'latin1').replace(/.*\) /, '').split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10_000;
}

export const peakMiB = ({ pid }) => Math.round(fs.readFileSync(`/proc/${pid}/status`, 'latin1').match(/VmHWM:\s*(\d+)/)[1] / 1024);

/** Throughput and CPU with 32 calls in flight, then latency with one. */
export async function cost(child, client, seconds = 8) {
  const spent = cpu(child);
  const calls = (await client.runFor(32, seconds)).length;
  const micros = (cpu(child) - spent) / calls;
  const alone = await client.runFor(1, 4);
  return {
    'calls/s': Math.round(calls / seconds),
    'CPU µs': Math.round(micros),
    'median µs': Math.round(quantile(alone, 0.5) * 1000),
    'p99 µs': Math.round(quantile(alone, 0.99) * 1000),
  };
}
