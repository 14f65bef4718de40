// Toolgate as it ships, with every deterministic check on: token, shell parsing, rules, audit commit and screening.
import { createHmac, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from './client.mjs';
import { WARM_UP } from './cost.mjs';
import { scratch, sparePort, start, stop, whenUp } from './processes.mjs';

export const LAUNCHER = process.env.TOOLGATE ?? path.join(import.meta.dirname, '../../bin/toolgate');
const TOOLS = { shell: { kind: 'shell', arguments: { command: 'command', note: 'text' } }, bulk: { kind: 'read' } };
export const POLICIES = {
  working: { mode: 'auto', workspace: '/srv/project', deny: ['**/*.key'], commands: { presets: ['no-destructive'] } },
  asking: { mode: 'manual', approval: { secondFactor: 'optional' } },
};

export const secret = () => randomBytes(24).toString('hex');

// The authenticator's key is twenty zero bytes, which is "A" throughout in base 32.
function code(step) {
  const counter = Buffer.alloc(8);
  counter.writeUInt32BE(Math.floor(Date.now() / 30_000) + step, 4);
  const mac = createHmac('sha1', Buffer.alloc(20)).update(counter).digest();
  return String((mac.readUInt32BE(mac[19] % 16) % 2 ** 31) % 1e6).padStart(6, '0');
}

/** Gives the gateway a client, and the JVM time to compile. */
export async function warm(gateway) {
  gateway.client = await gateway.connect();
  await gateway.client.runFor(32, WARM_UP);
  return gateway;
}

export class Gateway {
  /** `askers` is how many connections it has whose every call needs approval, and `settings` are further top-level keys. */
  static async start(server, askers = 0, settings = {}, launcher = LAUNCHER) {
    const gateway = Object.assign(new Gateway(), { launcher });
    const connection = policy => ({ user: 'owner', policy, token: secret() });
    gateway.port = await sparePort();
    gateway.url = `http://127.0.0.1:${gateway.port}`;
    gateway.directory = fs.mkdtempSync(path.join(scratch, 'gateway-'));
    gateway.config = {
      listen: `127.0.0.1:${gateway.port}`,
      dataDir: '.',
      mcpServers: { bench: { ...server, tools: TOOLS } },
      users: { owner: { role: 'owner', token: secret(), totpSecret: 'A'.repeat(32) } },
      policies: POLICIES,
      connections: { worker: connection('working') },
      ...settings,
    };
    for (let n = 0; n < askers; n++) gateway.config.connections[`asker${n}`] = connection('asking');
    gateway.save();
    await gateway.launch();
    return gateway;
  }

  /** Starts another gateway on this one's database. */
  replica() {
    const { listen, ...shared } = this.config;
    return Gateway.start({}, 0, shared);
  }

  save() {
    fs.writeFileSync(path.join(this.directory, 'toolgate.yaml'), JSON.stringify(this.config));
  }

  async launch() {
    this.child = start(this.launcher, ['serve', '--config', path.join(this.directory, 'toolgate.yaml')]);
    await this.ready();
  }

  ready() {
    return whenUp(this.child, async () => {
      const { items } = await this.api('GET', '/servers?limit=1000');
      const ready = items.filter(server => ['ready', 'idle'].includes(server.status)).length;
      if (ready < Object.keys(this.config.mcpServers).length) throw new Error(`only ${ready} servers are ready`);
    });
  }

  stop() {
    return stop(this.child);
  }

  connect(connection = 'worker') {
    return Client.connect(this.port, this.config.connections[connection].token, 'mcp__bench__');
  }

  async fetch(route, options) {
    const response = await fetch(this.url + route, { redirect: 'error', ...options });
    if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
    return response;
  }

  async api(method, route, body) {
    const headers = { authorization: `Bearer ${this.config.users.owner.token}` };
    return (await this.fetch(`/api/v1${route}`, { method, headers, body: body && JSON.stringify(body) })).json();
  }

  /** Signs the owner in to the console, and resolves to the session's headers. */
  async signIn() {
    const password = randomBytes(12).toString('hex');
    await this.api('PUT', '/me/password', { code: code(0), password });
    const body = new URLSearchParams({ name: 'owner', password, code: code(1) });
    const response = await this.fetch('/sign-in', { method: 'POST', headers: { 'toolgate-csrf': 'none' }, body });
    return { cookie: response.headers.get('set-cookie').split(';')[0], 'toolgate-csrf': (await response.json()).csrf };
  }
}
