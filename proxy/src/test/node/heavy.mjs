// A stdio MCP server for the fault tests: large, slow and flooding answers.
import { once } from 'node:events';
import fs from 'node:fs';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const send = message => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const tools = {
  big: ({ bytes, first = 'x' }) => first + 'x'.repeat(bytes - 1),
  measure: ({ text = '' }) => `${text.length}`,
  run: () => 'not executed',
  async slow({ began, until }) {
    fs.writeFileSync(began, '');
    while (!fs.existsSync(until)) await sleep(20);
    return 'finished';
  },
  async flood({ lines }) {
    for (let n = 0; n < lines; n++) {
      process.stdout.write('not JSON\n');
      send({ method: 'notifications/tools/list_changed' });
      send({ id: `unasked ${n}`, result: {} });
      if (!send({ method: 'notifications/message', params: { level: 'error', data: 'x'.repeat(1000) } })) await once(process.stdout, 'drain');
    }
    return 'flooded';
  },
};
const methods = {
  initialize: () => ({ protocolVersion: '2025-11-25', capabilities: { tools: { listChanged: true }, logging: {} }, serverInfo: { name: 'heavy', version: '1' } }),
  'tools/list': () => ({ tools: Object.keys(tools).map(name => ({ name, inputSchema: { type: 'object' } })) }),
  'tools/call': async params => ({ content: [{ type: 'text', text: await tools[params.name](params.arguments) }] }),
};

readline.createInterface({ input: process.stdin }).on('close', () => process.exit()).on('line', async line => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  send(methods[method] ? { id, result: await methods[method](params) } : { id, error: { code: -32601, message: 'Method not found' } });
});
