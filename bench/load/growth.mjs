// How cost grows. Each part compares one warm gateway with itself.
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from './client.mjs';
import { Gateway } from './gateway.mjs';
import { cost, cpu, httpUpstream, peakMiB, WARM_UP } from './processes.mjs';

const tenths = value => Math.round(value * 10) / 10;

async function warm(askers) {
  const url = `http://127.0.0.1:${await httpUpstream()}`;
  const gateway = await Gateway.start({ url }, askers);
  const client = await gateway.connect();
  await client.runFor(32, WARM_UP);
  // A change makes the JVM compile again, which is no part of its lasting cost.
  const measure = seconds => client.runFor(32, WARM_UP / 4).then(() => cost(gateway.child, client, seconds));
  return { url, gateway, client, measure };
}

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
  return { id, line, heard: poll() };
}

export async function waiters() {
  const [ASKERS, EACH, DECISIONS] = [500, 20, 200];
  const { gateway, measure } = await warm(ASKERS);
  // As long as one wait, so that each waiter's next poll is counted once.
  const SECONDS = 45;
  const table = { 'none waiting': await measure(SECONDS) };
  const waiting = [];
  for (let n = 0; n < ASKERS; n++) {
    const client = await gateway.connect(`asker${n}`);
    waiting.push(...(await Promise.all(Array.from({ length: EACH }, () => waiter(client)))));
  }
  table[`${waiting.length} waiting`] = await measure(SECONDS);
  const delays = [];
  for (let n = 0; n < DECISIONS; n++) {
    const { id, heard } = waiting[(n * waiting.length) / DECISIONS];
    const sent = performance.now();
    await gateway.api('POST', `/approvals/${id}/approve`, {});
    delays.push((await heard) - sent);
  }
  console.table(table);
  console.log(`From sending a decision to its waiter's answer: median ${tenths(quantile(delays, 0.5))} ms, p95 ${tenths(quantile(delays, 0.95))} ms, slowest of ${DECISIONS} ${tenths(quantile(delays, 1))} ms`);
  console.log(`Peak memory: ${peakMiB(gateway.child)} MiB`);
  for (const { line } of waiting) line.close();
  await gateway.stop();
}

export async function servers() {
  const { url, gateway, client, measure } = await warm();
  const table = { '1 server': await measure() };
  for (let n = 0; n < 100; n++) gateway.config.mcpServers[`more${n}`] = { url: `${url}/48` };
  gateway.save();
  await gateway.ready();
  const tools = (await client.once({ id: 1, method: 'tools/list' })).split('"inputSchema"').length - 1;
  table[`101 servers, ${tools} tools`] = await measure();
  console.table(table);
  await gateway.stop();
}

export async function records() {
  const { gateway, client, measure } = await warm();
  const database = new DatabaseSync(path.join(gateway.directory, 'toolgate.db'));
  const count = () => database.prepare('SELECT COUNT(*) AS n FROM audit').get().n;
  while (count() < 1_000_000) await client.runFor(32, 5);
  await sleep(2000);

  const cookie = await gateway.signIn();
  const pages = {};
  const searches = ['?type=firewall_block', '?connection=worker&type=call_finished', '?tool=none', '?since=2020-01-01', '?text=widget', '?text=absent'];
  for (const route of ['/', '/approvals', '/servers', '/connections', '/audit', ...searches.map(query => `/audit${query}`)]) {
    const times = [];
    for (let n = 0; n < 9; n++) {
      const start = performance.now();
      await (await gateway.fetch(route, { headers: { cookie } })).text();
      times.push(performance.now() - start);
    }
    pages[route] = { 'first ms': tenths(times[0]), 'median ms': tenths(quantile(times, 0.5)) };
  }
  console.log(`Console pages, with ${count()} records`);
  console.table(pages);

  await measure();
  await sleep(2000);
  const table = { [`from ${count()} records`]: await cost(gateway.child, client) };
  // Warming up fills the log, so the only way to a warm gateway with none is to empty it from outside.
  await sleep(2000);
  database.exec('PRAGMA busy_timeout = 10000; DELETE FROM audit; DELETE FROM audit_summary; VACUUM');
  table['from none'] = await cost(gateway.child, client);
  console.table(table);
  database.close();
  await gateway.stop();
}

export async function sizes() {
  const { gateway, client } = await warm();
  const table = {};
  for (const megabytes of [1, 10]) await client.runFor(1, WARM_UP / 4, megabytes * 1e6);
  for (const megabytes of [1, 10]) {
    const spent = cpu(gateway.child);
    const times = await client.runFor(1, 8, megabytes * 1e6);
    table[`${megabytes} MB result`] = { 'CPU ms': tenths((cpu(gateway.child) - spent) / 1000 / times.length), 'median ms': tenths(quantile(times, 0.5)) };
  }
  console.table(table);
  console.log(`Peak memory: ${peakMiB(gateway.child)} MiB`);
  await gateway.stop();
}

export async function startup() {
  const gateway = await Gateway.start({ url: `http://127.0.0.1:${await httpUpstream()}` });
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
  await gateway.stop();
}
