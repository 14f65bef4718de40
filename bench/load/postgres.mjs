// A PostgreSQL server of the benchmark's own, on loopback. It ends with this process.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { secret } from './gateway.mjs';
import { sparePort } from './processes.mjs';

const NOBODY = 65534;

/** Resolves to the configuration's keys for an empty database. */
export async function postgres() {
  const data = fs.mkdtempSync(path.join(os.tmpdir(), 'toolgate-bench-postgres-'));
  // PostgreSQL refuses to run as root.
  const account = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (account.uid) fs.chownSync(data, NOBODY, NOBODY);
  const run = (program, ...args) => execFileSync(program, ['-D', data, ...args], { ...account, cwd: data, stdio: ['ignore', 'ignore', 'inherit'] });
  const port = await sparePort();
  run('initdb', '-U', 'toolgate', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  run('pg_ctl', 'start', '-w', '-l', 'log', '-o', `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=`);
  process.on('exit', () => {
    run('pg_ctl', 'stop', '-w', '-m', 'immediate');
    fs.rmSync(data, { recursive: true, force: true });
  });
  return { database: `jdbc:postgresql://127.0.0.1:${port}/postgres?user=toolgate`, secretKey: secret() };
}
