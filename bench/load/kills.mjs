// Kills the gateway at random moments under mixed load, on both databases, and then reconciles what each party saw.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tenths } from './cost.mjs';
import { Gateway } from './gateway.mjs';
import { postgres } from './postgres.mjs';
import { scratch } from './processes.mjs';
import { checkSensitivity, reconcile } from './reconcile.mjs';

const SEED = process.env.SEED ?? '1';
const CLIENTS = 8;
const KINDS = ['allowed', 'allowed', 'allowed', 'denied', 'denied', 'denied', 'approved', 'approved', 'refused'];
const PATIENCE = 120_000;

/** A whole number below `bound`, which depends only on the seed and the purpose. */
const draw = (purpose, bound) => createHash('sha256').update(`${SEED} ${purpose}`).digest().readUInt32BE() % bound;

/** An upstream that outlives the gateway, and notes each call before it answers. Resolves to its URL. */
async function upstream(journal) {
  const results = {
    'initialize': () => ({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'bench', version: '1' } }),
    'tools/list': () => ({ tools: [{ name: 'shell', inputSchema: { type: 'object' } }] }),
    'tools/call': ({ arguments: { note } }) => journal.push(note) && { content: [{ type: 'text', text: `ran ${note}` }] },
  };
  const server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const parts = [];
    request.on('data', part => parts.push(part)).on('end', () => {
      const { id, method, params } = JSON.parse(Buffer.concat(parts).toString() || '{}');
      if (id === undefined) return response.writeHead(method ? 202 : 405).end();
      const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: 'Unknown method' } };
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Clients and an approver, who wait while the gateway is down and then go on where they were. */
class Load {
  calls = [];
  #clients = Promise.withResolvers();
  #countdown;

  constructor(name, gateway) {
    Object.assign(this, { name, gateway });
    this.done = Promise.all(Array.from({ length: CLIENTS }, async () => {
      while (!this.ending) await this.#next();
    }));
  }

  /** Lets the load run, and resolves when so many calls have been answered. */
  async resume(answers) {
    const [worker, asker] = await Promise.all([this.gateway.connect(), this.gateway.connect('asker0')]);
    this.#countdown = { answers, ...Promise.withResolvers() };
    this.#clients.resolve({ worker, asker });
    return this.#countdown.promise;
  }

  pause() {
    this.#clients = Promise.withResolvers();
  }

  async #next() {
    const note = `${this.name}-${this.calls.length}`;
    const call = { note, kind: KINDS[draw(note, KINDS.length)], sent: 0, told: [], requests: new Set(), decisions: [] };
    this.calls.push(call);
    if (call.kind === 'allowed' || call.kind === 'denied') return this.#send(call);

    for (let tries = 0; !call.requests.size; tries++) {
      if (tries === 100) throw new Error(`${note} is never held: ${call.told}`);
      await this.#send(call);
    }
    const [id] = call.requests;
    if (call.kind === 'approved') call.approve = id;
    // One repeat races the decision, and two more race each other for the approval.
    await Promise.all([this.#decide(call, id, call.approve ? 'approve' : 'deny'), this.#send(call)]);
    await Promise.all([this.#send(call), this.#send(call)]);
    // A repeat that lost has opened a request of its own. After a kill, one more repeat finds it.
    if (call.told.length < call.sent) await this.#send(call);
    for (const other of call.requests) if (other !== id) await this.#decide(call, other, 'deny');
  }

  async #send(call) {
    const { worker, asker } = await this.#clients.promise;
    const command = call.kind === 'denied' ? 'cat /srv/project/.env' : 'npm test';
    // Every fourth call is too long for a refusal's record to keep whole.
    const args = { note: call.note, command, padding: 'lorem ipsum '.repeat(draw(`size ${call.note}`, 4) ? 0 : 1000) };
    const client = call.kind === 'allowed' || call.kind === 'denied' ? worker : asker;
    call.sent++;
    const reply = await client.once({ id: `${call.note}.${call.sent}`, method: 'tools/call', params: { name: 'mcp__bench__shell', arguments: args } }).catch(() => null);
    if (reply === null) return;
    const status = reply.includes(`"ran ${call.note}"`) ? 'ran' : /"status":"(\w+)"/.exec(reply)?.[1];
    if (!status) throw new Error(`a wrong answer: ${reply}`);
    call.told.push(status);
    if (status === 'pending') call.requests.add(/\/approvals\/(\w+)/.exec(reply)[1]);
    if (--this.#countdown.answers === 0) this.#countdown.resolve();
  }

  /** Tries until the API answers. A conflict means that an attempt which a kill cut off had taken effect. */
  async #decide(call, id, decision) {
    for (let tries = 0; tries < 100; tries++) {
      await this.#clients.promise;
      try {
        await this.gateway.api('POST', `/approvals/${id}/${decision}`, {});
        return call.decisions.push({ id, decision });
      } catch (error) {
        if (error.message.includes(': 409 ')) return;
        if (!(error instanceof TypeError)) throw error;
      }
    }
    throw new Error(`the API never answers about ${id}`);
  }
}

async function everything(gateway, route) {
  const items = [];
  for (let cursor = ''; ; ) {
    const page = await gateway.api('GET', `${route}?limit=1000${cursor}`);
    items.push(...page.items);
    if (!page.next) return items;
    cursor = `&cursor=${page.next}`;
  }
}

function inTime(work, what) {
  const late = Promise.withResolvers();
  const timer = setTimeout(() => late.reject(new Error(`${what} took more than ${PATIENCE} ms`)), PATIENCE);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}

async function killRepeatedly(name, count, settings) {
  const journal = [];
  const gateway = await Gateway.start({ url: await upstream(journal) }, 1, settings);
  const load = new Load(name, gateway);
  const start = performance.now();
  for (let kill = 1; kill <= count; kill++) {
    await inTime(load.resume(20 + draw(`${name} answers ${kill}`, 100)), 'the load');
    await sleep(draw(`${name} delay ${kill}`, 50));
    load.pause();
    gateway.child.kill('SIGKILL');
    await once(gateway.child, 'exit');
    // On a busy machine, one start among hundreds may outlast the usual patience.
    await gateway.launch().catch(() => gateway.ready()).catch(() => gateway.ready());
    if (kill % 25 === 0) console.log(`${name}: ${kill} of ${count} kills`);
  }
  const seconds = (performance.now() - start) / 1000;
  load.ending = true;
  await inTime(Promise.race([load.resume(Infinity), load.done]), 'the last calls');
  const [records, approvals, { intact }] = [await everything(gateway, '/audit'), await everything(gateway, '/approvals'), await gateway.api('GET', '/audit/verify')];
  await gateway.stop();
  return { name, count, seconds, calls: load.calls, journal, records, approvals, intact };
}

/** A start is most of a cycle, so the JVM gets an archive of the classes that a run under load needs, and compiles less. */
async function shortenStarts() {
  const options = `-XX:TieredStopAtLevel=1 ${process.env.TOOLGATE_JAVA_OPTS ?? ''}`;
  const archive = path.join(scratch, 'classes.jsa');
  process.env.TOOLGATE_JAVA_OPTS = `-XX:ArchiveClassesAtExit=${archive} ${options}`;
  const gateway = await Gateway.start({ url: await upstream([]) }, 1);
  const load = new Load('rehearsal', gateway);
  await inTime(load.resume(100), 'the rehearsal');
  load.ending = true;
  await load.done;
  await gateway.stop();
  process.env.TOOLGATE_JAVA_OPTS = `-XX:SharedArchiveFile=${archive} ${options}`;
}

export async function kills(total = 20) {
  const onPostgres = await postgres();
  await shortenStarts();
  const runs = await Promise.all([
    killRepeatedly('SQLite', Math.ceil(total / 2), {}),
    killRepeatedly('PostgreSQL', Math.floor(total / 2), onPostgres),
  ]);
  const table = {};
  for (const run of runs) {
    const faults = reconcile(run);
    const told = run.calls.flatMap(call => call.told);
    const sent = run.calls.reduce((sum, call) => sum + call.sent, 0);
    const figures = {
      'kills': run.count,
      'seconds a cycle': tenths(run.seconds / run.count),
      'calls sent': sent,
      'cut off by a kill': sent - told.length,
      ...Object.fromEntries([...Map.groupBy(told.sort(), status => status)].map(([status, all]) => [`answered ${status}`, all.length])),
      'run by the upstream': run.journal.length,
      'approvals used': run.approvals.filter(request => request.status === 'used').length,
      'audit records': run.records.length,
      ...Object.fromEntries(Object.entries(faults).map(([kind, lines]) => [kind, lines.length])),
    };
    for (const [figure, value] of Object.entries(figures)) (table[figure] ??= {})[run.name] = value;
    const lines = Object.values(faults).flat();
    for (const line of lines.slice(0, 20)) console.error(line);
    if (lines.length) process.exitCode = 1;
  }
  console.table(table);
  if (!process.exitCode) console.log(`Seed ${SEED}. The reconciliation found all ${runs.reduce((sum, run) => sum + checkSensitivity(run), 0)} faults planted in copies of this evidence.`);
}
