// What a command costs in the sandbox and outside it, in a large workspace.
import fs from 'node:fs';
import path from 'node:path';
import { quantile } from './client.mjs';
import { ROUNDS, tenths } from './cost.mjs';
import { Gateway } from './gateway.mjs';
import { installed } from './peers.mjs';
import { scratch } from './processes.mjs';

const COMMANDS = { reads: 'cat d1/f1', writes: 'date > d1/f1 && touch d2/new && rm d2/new' };

export async function sandbox() {
  const server = path.join(installed('mcp-server-commands@0.5.0'), 'mcp-server-commands/build/index.js');
  const workspace = path.join(scratch, 'workspace');
  for (let d = 0; d < 5000; d++) {
    fs.mkdirSync(`${workspace}/d${d}`, { recursive: true });
    for (let f = 0; f < 20; f++) fs.writeFileSync(`${workspace}/d${d}/f${f}`, '');
  }
  fs.writeFileSync(`${workspace}/.env`, 'KEY=value\n');
  const gateway = await Gateway.start({ command: process.execPath, args: [server], cwd: workspace });
  const { policies, connections } = gateway.config;
  const clients = {};
  for (const shell of ['full', 'sandboxed']) {
    policies[shell] = { mode: 'auto', workspace, shell };
    connections[shell] = { ...connections.worker, policy: shell, token: connections.worker.token + shell };
  }
  gateway.save();
  await gateway.stop();
  await gateway.launch();
  const rows = {};
  const timed = async (shell, command) => {
    const { client, line } = clients[shell];
    const start = performance.now();
    const reply = await client.call(line, 'mcp__bench__run_command', { command });
    if (reply.includes('"isError":true') || !reply.includes('"result"')) throw new Error(`a wrong answer: ${reply}`);
    return performance.now() - start;
  };
  for (const shell of ['full', 'sandboxed']) {
    const client = await gateway.connect(shell);
    clients[shell] = { client, line: client.line() };
    (rows.first ??= {})[`${shell} ms`] = Math.round(await timed(shell, 'true'));
  }
  for (const [name, command] of Object.entries(COMMANDS)) {
    const times = { full: [], sandboxed: [] };
    for (let round = 0; round < 10 * ROUNDS; round++) for (const shell in times) times[shell].push(await timed(shell, command));
    const [full, sandboxed] = Object.values(times).map(all => quantile(all.slice(all.length / 2), 0.5));
    rows[name] = { 'full ms': tenths(full), 'sandboxed ms': tenths(sandboxed), 'more ms': tenths(sandboxed - full) };
  }
  console.table(rows);
}
