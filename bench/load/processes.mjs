// Starts what is measured. Everything ends with this process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const SERVER = path.join(import.meta.dirname, 'server.mjs');
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'toolgate-bench-'));

const started = [];
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
process.on('exit', () => {
  for (const child of started) child.kill('SIGKILL');
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export function start(command, args, env = {}, ...channels) {
  const child = spawn(command, args.map(String), { env: { ...process.env, ...env }, stdio: ['pipe', 'ignore', 'pipe', ...channels] });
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
export async function httpUpstream(server = SERVER) {
  const port = await sparePort();
  await whenUp(start(process.execPath, [server, port]), () => fetch(`http://127.0.0.1:${port}`));
  return port;
}
