// An MCP server that misbehaves when asked to, at the lowest priority. It speaks stdio, or HTTP on the port it is given.
// `hang` never answers, `stall` stops after `bytes` of its answer, `progress` floods for `ms`, and `bulk` returns `bytes`.
import http from 'node:http';
import readline from 'node:readline';
import { lowestPriority } from './cost.mjs';

lowestPriority();
const tools = ['hang', 'stall', 'progress', 'bulk', 'shell', 'save'].map(name => ({ name, inputSchema: { type: 'object' } }));
const results = {
  'initialize': { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'unruly', version: '1' } },
  'tools/list': { tools },
};

/** Writes each message between `before` and `after`. Resolves to whether the answer is whole. */
async function respond({ id, method, params }, out, before, after) {
  const framed = message => before + JSON.stringify({ jsonrpc: '2.0', ...message }) + after;
  const { bytes = 0, ms = 0 } = params?.arguments ?? {};
  if (params?.name === 'hang') return false;
  const note = framed({ method: 'notifications/progress', params: { progressToken: params?._meta?.progressToken, progress: 1, message: 'Still working' } });
  for (const end = Date.now() + ms; Date.now() < end && !out.destroyed; ) await new Promise(done => out.write(note.repeat(200), done));
  const answer = framed({ id, result: results[method] ?? { content: [{ type: 'text', text: 'a'.repeat(bytes) }] } });
  out.write(params?.name === 'stall' ? answer.slice(0, bytes) : answer);
  return params?.name !== 'stall';
}

const [port] = process.argv.slice(2);
if (port) {
  http.createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const text = Buffer.concat(await request.toArray().catch(() => [])).toString();
    // Parsing a million values would only slow the load.
    if (text.slice(0, 200).includes('"hang"')) return;
    const message = JSON.parse(text || '{}');
    if (message.id === undefined) return response.writeHead(message.method ? 202 : 405).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (await respond(message, response, 'data: ', '\n\n')) response.end();
  }).listen(port, '127.0.0.1');
} else {
  readline.createInterface(process.stdin).on('line', line => {
    const message = JSON.parse(line);
    if (message.id !== undefined) respond(message, process.stdout, '', '\n');
  });
}
