// The loads of the part `neighbours`. Run as a program, it sends one to a gateway on this machine, at the lowest priority.
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from './client.mjs';
import { lowestPriority } from './cost.mjs';

const MiB = 1 << 20;
const MOST_CALLS = 100_000;
const empties = count => `{"rows":[${'{},'.repeat(count - 1)}{}]}`;

/**
 * `width` senders each make the call once, or with `again` until the time is up. `beside` is the call
 * of the well-behaved client that the load is likeliest to hurt.
 */
export const LOADS = {
  '600 calls of 21,000 {} that hang': { width: 600, tool: 'far__hang', args: () => empties(21_000) },
  '30 calls of a million tokens that hang': { width: 30, tool: 'far__hang', args: () => empties(499_000) },
  '40 short commands that expand and hang': { width: 40, tool: 'far__hang', args: () => ({ command: 'cd a; cd b; cd c; cd d; cd e; cd f; cat {a..z}{a..z}{0..5}' }) },
  '3 chunked bodies that stop at 70 KB': { width: 3, tool: 'far__hang', args: () => ' '.repeat(70_000), unfinished: true, beside: 'write' },
  '48 calls of 1 MiB that hang': { width: 48, tool: 'far__hang', args: () => ({ text: 'a'.repeat(MiB) }), beside: 'write' },
  'a server that stops in 17 answers': { width: 17, tool: 'far__stall', args: () => ({ bytes: 4 * MiB }), beside: 'result' },
  'globs over 50,000 files': { width: 8, again: true, tool: 'near__shell', args: ({ files }) => ({ command: `wc -l ${files}/*` }) },
  'commands of 60 KB': { width: 8, again: true, tool: 'far__shell', args: () => ({ command: 'cd web && rg -n widget | sort; cd ..\n'.repeat(1620) }) },
  'a flood of progress, over HTTP': { width: 1, tool: 'far__progress', args: ({ ms }) => ({ ms }) },
  'a flood of progress, over stdio': { width: 1, tool: 'near__progress', args: ({ ms }) => ({ ms }) },
  'denied calls of 8 MB': { width: 6, again: true, tool: 'far__save', args: () => ({ path: '/srv/.env', content: Array(32).fill('lorem ipsum '.repeat(20_000)) }) },
  '40 results of 8 MiB that are never read': { width: 40, tool: 'far__bulk', args: () => ({ bytes: 8 * MiB }), deaf: true, beside: 'result' },
};

async function send({ width, again, tool, args, unfinished, deaf }, port, token, setting) {
  const client = await Client.connect(port, token);
  const headers = Object.fromEntries(client.headers.trim().split('\r\n').map(line => line.split(': ')));
  const options = { host: '127.0.0.1', port, path: '/mcp', headers: { ...headers, accept: 'application/json, text/event-stream' } };
  // The body is made once, so that sending it is all that this process does.
  const given = args(setting);
  const rest = Buffer.from(`"method":"tools/call","params":{"name":"mcp__${tool}","_meta":{"progressToken":1},"arguments":${typeof given === 'string' ? given : JSON.stringify(given)}}}`);
  const tally = { sent: 0 };
  const call = () => new Promise(done => {
    const start = `{"jsonrpc":"2.0","id":${++tally.sent},`;
    const request = http.request({ ...options, method: 'POST' }, response => {
      let tail = '';
      if (!deaf) response.on('data', part => (tail = (tail + part.latin1Slice(Math.max(0, part.length - 2000))).slice(-2000)));
      response.on('error', () => done('cut off'));
      response.on('end', () => done(response.statusCode === 200 ? (/"status":"(\w+)"/.exec(tail)?.[1] ?? (tail.includes('"isError":true') ? 'failed' : 'answered')) : response.statusCode));
    }).on('error', () => done('cut off'));
    if (!unfinished) request.setHeader('content-length', start.length + rest.length);
    request.write(start);
    request[unfinished ? 'write' : 'end'](rest);
  });
  const end = Date.now() + setting.ms;
  Array.from({ length: width }, async () => {
    do {
      const outcome = await call();
      tally[outcome] = (tally[outcome] ?? 0) + 1;
    } while (again && Date.now() < end && tally.sent < MOST_CALLS);
  });
  process.send('begun');
  await sleep(setting.ms);
  const outcomes = Object.entries(tally).map(([what, count]) => `${count} ${what}`).join(', ');
  // Ending the session cancels the calls that hang.
  await new Promise(done => http.request({ ...options, method: 'DELETE' }, done).end());
  process.send(outcomes, () => process.exit());
}

if (process.argv[1] === import.meta.filename) {
  lowestPriority();
  const [name, port, token, setting] = process.argv.slice(2);
  await send(LOADS[name], port, token, JSON.parse(setting));
}
