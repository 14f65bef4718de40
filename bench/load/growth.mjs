// How cost grows. Where a gateway under some burden is compared with one under none, both are warmed up alike.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from './client.mjs';
import { compare, ROUNDS, tenths } from './cost.mjs';
import { Gateway, LAUNCHER, warm } from './gateway.mjs';
import { httpUpstream } from './processes.mjs';

const upstream = async () => ({ url: `http://127.0.0.1:${await httpUpstream()}` });

/** Makes a call that is held, and then polls as an agent would. `heard` resolves to when it is approved. */
async function waiter(client) {
  const line = client.line();
  const held = await client.call(line, 'mcp__bench__shell', { command: `make step${Math.random()}` });
  const [, id] = /"status":"pending".*?"id":"(.+?)"/.exec(held);
  const poll = async () => {
    for (;;) {
      const reply = await client.call(line, 'approval_wait', { id });
      if (reply.includes('"status":"approved"')) return performance.now();
      if (!reply.includes('"status":"pending"')) throw new Error(`a wrong answer: ${reply}`);
    }
  };
  return { id, heard: poll() };
}

export async function waiters() {
  const [ASKERS, EACH, DECISIONS] = [500, 20, 200];
  const server = await upstream();
  const gateway = await Gateway.start(server, ASKERS);
  const waiting = [];
  for (let n = 0; n < ASKERS; n++) {
    const client = await gateway.connect(`asker${n}`);
    waiting.push(...(await Promise.all(Array.from({ length: EACH }, () => waiter(client)))));
  }
  // At least as long as one wait, so that every waiter polls again meanwhile.
  await compare({ 'none waiting': await Gateway.start(server).then(warm), [`${waiting.length} waiting`]: await warm(gateway) }, Math.max(ROUNDS, 18));
  const delays = [];
  for (let n = 0; n < DECISIONS; n++) {
    const { id, heard } = waiting[(n * waiting.length) / DECISIONS];
    const sent = performance.now();
    await gateway.api('POST', `/approvals/${id}/approve`, {});
    delays.push((await heard) - sent);
  }
  // The first decision of a process also loads the code for it.
  const first = tenths(delays.shift());
  const [median, slowest] = [0.5, 1].map(q => tenths(quantile(delays, q)));
  console.table({ 'from a decision to its waiter': { 'first ms': first, 'median ms': median, 'slowest of the rest ms': slowest } });
}

export async function servers() {
  const server = await upstream();
  const gateway = await Gateway.start(server);
  for (let n = 0; n < 100; n++) gateway.config.mcpServers[`more${n}`] = { url: `${server.url}/48` };
  gateway.save();
  await gateway.ready();
  const listed = await (await gateway.connect()).once({ id: 1, method: 'tools/list' });
  const tools = listed.split('"inputSchema"').length - 1;
  await compare({ '1 server': await Gateway.start(server).then(warm), [`101 servers, ${tools} tools`]: await warm(gateway) });
}

/** The hashes are random, since this part never verifies the chain. */
const A_MILLION_RECORDS = `
  WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000000)
  INSERT INTO audit (time, type, connection, tool, arguments, detail, hash)
  SELECT unixepoch() * 1000 - (1000000 - n) * 2500, iif(n % 2, 'call_forwarded', 'call_finished'),
    'agent' || n / 2 % 10, 'mcp__bench__tool' || n / 20 % 10,
    iif(n % 2, json_object('command', 'rg -n widget' || n, 'note', hex(randomblob(100))), NULL),
    json_object('call', (n + 1) / 2), lower(hex(randomblob(32)))
  FROM numbers`;

function withDatabase(gateway, use) {
  const database = new DatabaseSync(path.join(gateway.directory, 'toolgate.db'));
  database.exec('PRAGMA busy_timeout = 10000');
  const result = use(database);
  database.close();
  return result;
}

export async function records() {
  const server = await upstream();
  const gateway = await Gateway.start(server);
  await gateway.stop();
  withDatabase(gateway, database => database.exec(A_MILLION_RECORDS));
  await gateway.launch();
  const summarised = database => database.prepare('SELECT SUM(records) AS n FROM audit_summary').get().n;
  while (withDatabase(gateway, summarised) < 999_000) await sleep(500);

  const headers = await gateway.signIn();
  const pages = {};
  const searches = ['range=month', 'type=firewall_block', 'connection=agent3&tool=mcp__bench__tool7', 'tool=absent', 'text=widget', 'text=absent'];
  for (const route of ['/', '/servers', '/connections', '/audit', ...searches.map(query => `/audit?${query}`)]) {
    const times = [];
    for (let n = 0; n < 9; n++) {
      const start = performance.now();
      await (await gateway.fetch(route, { headers })).text();
      times.push(performance.now() - start);
    }
    pages[route] = { 'first ms': tenths(times[0]), 'median ms': tenths(quantile(times, 0.5)) };
  }
  console.table(pages);

  await warm(gateway);
  // Warming up fills the log, so the only way to a warm gateway with none is to empty it from outside.
  const empty = await Gateway.start(server).then(warm);
  await sleep(2000);
  withDatabase(empty, database => database.exec('DELETE FROM audit; DELETE FROM audit_summary; VACUUM'));
  await compare({ 'from no records': empty, 'from a million': gateway });
}

/** Has the gateway record real calls, each a different command, and times the whole command that replays them. */
export async function replay() {
  const calls = Number(process.env.CALLS ?? 100_000);
  const gateway = await Gateway.start(await upstream());
  await (await gateway.connect()).run(32, made => made < calls);
  await gateway.stop();
  const rules = [{ tool: 'shell', when: "args.command.contains('77')", action: 'deny' }];
  gateway.config.policies = { ...gateway.config.policies, working: { ...gateway.config.policies.working, rules } };
  gateway.save();
  const start = performance.now();
  const output = execFileSync(LAUNCHER, ['policy', 'replay', '--config', path.join(gateway.directory, 'toolgate.yaml')], { encoding: 'utf8' });
  console.log(`${output.trim().split('\n').at(-1)}\nSeconds, with the start of the process: ${tenths((performance.now() - start) / 1000)}`);
}

export async function startup() {
  const gateway = await Gateway.start(await upstream());
  const runs = [];
  for (let n = 0; n < 5; n++) {
    await gateway.stop();
    const start = performance.now();
    await gateway.launch();
    const ready = performance.now() - start;
    const times = await (await gateway.connect()).run(1, calls => calls < 100);
    runs.push({ 'ready ms': ready, 'first call ms': times[0], 'median of 100 ms': quantile(times, 0.5), 'slowest of the rest ms': quantile(times.slice(1), 1) });
  }
  console.table({ 'median of 5 starts': Object.fromEntries(Object.keys(runs[0]).map(key => [key, tenths(quantile(runs.map(run => run[key]), 0.5))])) });
}
