// The small call on PostgreSQL, with one replica and two, beside SQLite. The figures leave out the database server's own CPU and memory.
import { compare, ROUNDS, WARM_UP } from './cost.mjs';
import { Gateway } from './gateway.mjs';
import { postgres } from './postgres.mjs';
import { httpUpstream } from './processes.mjs';

/** Shares calls evenly between the gateways, as a load balancer would. A lone call goes to each in turn. */
async function balanced(...gateways) {
  const clients = await Promise.all(gateways.map(gateway => gateway.connect()));
  let turn = 0;
  const runFor = async (width, seconds) => width === 1
    ? clients[turn++ % clients.length].runFor(1, seconds)
    : (await Promise.all(clients.map(client => client.runFor(width / clients.length, seconds)))).flat();
  return { child: gateways.map(gateway => gateway.child), client: { runFor } };
}

export async function replicas() {
  const server = { url: `http://127.0.0.1:${await httpUpstream()}/mcp` };
  const onPostgres = async () => Gateway.start(server, 0, await postgres());
  const first = await onPostgres();
  const subjects = {
    SQLite: await balanced(await Gateway.start(server)),
    'PostgreSQL, one replica': await balanced(await onPostgres()),
    'PostgreSQL, two replicas': await balanced(first, await first.replica()),
  };
  for (const { child, client } of Object.values(subjects)) await client.runFor(32, (WARM_UP * 2 / 3) * child.length);
  await compare(subjects, Math.ceil(ROUNDS / 2));
}
