// Servers made with the official TypeScript SDKs, over HTTP. It prints its port.
// /v1 has sessions, /sse is HTTP+SSE, /both speaks both generations, and /modern only the stateless one.
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { Readable } from 'node:stream';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer as ModernServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

function greeter(Server) {
  const server = new Server({ name: 'official', version: '1' });
  server.registerTool('greet', { description: 'Greets' }, () => ({ content: [{ type: 'text', text: 'hello' }] }));
  return server;
}

const sessions = new Map();
const handlers = { '/both': createMcpHandler(() => greeter(ModernServer)), '/modern': createMcpHandler(() => greeter(ModernServer), { legacy: 'reject' }) };

async function route(request, response) {
  const url = new URL(request.url, `http://${request.headers.host}`);
  if (handlers[url.pathname]) {
    const body = request.method === 'POST' ? Buffer.concat(await request.toArray()) : undefined;
    const reply = await handlers[url.pathname].fetch(new Request(url, { method: request.method, headers: request.headers, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    return reply.body ? Readable.fromWeb(reply.body).pipe(response) : response.end();
  }
  if (url.pathname === '/messages') return sessions.get(url.searchParams.get('sessionId')).handlePostMessage(request, response);
  if (url.pathname === '/sse') {
    if (request.method !== 'GET') return response.writeHead(404).end('Cannot POST /sse');
    const transport = new SSEServerTransport('/messages', response);
    sessions.set(transport.sessionId, transport);
    return greeter(McpServer).connect(transport);
  }
  let transport = sessions.get(request.headers['mcp-session-id']);
  if (!transport) {
    transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized: id => sessions.set(id, transport) });
    await greeter(McpServer).connect(transport);
  }
  await transport.handleRequest(request, response);
}

if (process.argv[2] === 'stdio') {
  serveStdio(() => greeter(ModernServer), { legacy: 'reject' });
} else {
  const server = http.createServer(route).listen(0, '127.0.0.1', () => console.log(server.address().port));
  process.stdin.on('close', () => process.exit()).resume();
}
