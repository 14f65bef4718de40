// What it costs that every user has their own credential for an HTTP server, and so an instance of it.
import { compare, WARM_UP } from './cost.mjs';
import { Gateway, secret } from './gateway.mjs';
import { httpUpstream } from './processes.mjs';

const USERS = Number(process.env.USERS ?? 1000);

/** A gateway whose calls come from all its users in turn. Both gateways have the same users, connections and sessions. */
async function withUsers(server, ownSecret) {
  const names = Array.from({ length: USERS }, (_, n) => `user${n}`);
  const users = Object.fromEntries(names.map(name => [name, { role: 'member', token: secret() }]));
  const connections = Object.fromEntries(names.map(user => [user, { user, policy: 'working', token: secret() }]));
  const gateway = await Gateway.start(server, 0, { users: { ...users, owner: { role: 'owner', token: secret() } }, connections });
  const clients = [];
  for (const name of names) {
    if (ownSecret) {
      const headers = { authorization: `Bearer ${users[name].token}` };
      await gateway.fetch('/api/v1/me/secrets/bench/key', { method: 'PUT', headers, body: JSON.stringify({ value: secret() }) });
    }
    clients.push(await gateway.connect(name));
    await clients.at(-1).run(1, calls => calls < 1);
  }
  const starts = clients.map(client => client.line()).map(line => (line.close(), line.start));
  let turn = 0;
  gateway.client = Object.create(clients[0]);
  gateway.client.call = (line, name, args) => clients[0].call(Object.assign(line, { start: starts[turn++ % USERS] }), name, args);
  await gateway.client.runFor(32, WARM_UP);
  return gateway;
}

export async function users() {
  const url = `http://127.0.0.1:${await httpUpstream()}`;
  const shared = await withUsers({ url, headers: { Authorization: `Bearer ${secret()}` } }, false);
  const own = await withUsers({ url, headers: { Authorization: 'Bearer {{secret.key}}' } }, true);
  const [before, after] = Object.values(await compare({ [`${USERS} users, one credential`]: shared, [`${USERS} users, their own`]: own }));
  const { instances } = await own.api('GET', '/servers/bench');
  const more = Math.round(100 * (after['CPU µs'] / before['CPU µs'] - 1));
  console.log(`${instances.length} instances add ${more}% to a call's CPU (target: under 20) and ${after['peak MiB'] - before['peak MiB']} MiB (target: under 100)`);
}
