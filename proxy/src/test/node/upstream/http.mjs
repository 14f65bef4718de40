// The scripted server over Streamable HTTP at /mcp, and over HTTP+SSE at /sse. It prints its port.
// The tool `http` takes its `act` at the level of HTTP.
import http from 'node:http';
import { journal, scripted, stateless } from './scripted.mjs';

const sessions = new Set();
const standing = new Set();
let opened = 0;
let parked;
const event = (response, text) => response.write(`event: message\r\ndata: ${text}\r\n\r\n`);
const stream = response => response.headersSent || response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' }).write(': open\n\n');
const answer = scripted(text => standing.forEach(response => event(response, text)));

function stand(response) {
  stream(response);
  standing.add(response.on('close', () => standing.delete(response)));
}

async function old(request, response, body) {
  if (request.url === '/messages') {
    response.writeHead(202).end('Accepted');
    const send = text => standing.forEach(stream => event(stream, text));
    const reply = await answer(JSON.parse(body), send);
    return reply && send(reply);
  }
  if (request.method !== 'GET' && request.url !== '/sse-any-method') return response.writeHead(405).end();
  stand(response);
  response.write(`event: endpoint\ndata: ${request.url !== '/sse-abroad' ? '' : `http://localhost:${server.address().port}`}/messages\n\n`);
}

async function streamable(request, response, body) {
  const session = request.headers['mcp-session-id'];
  if (session && !sessions.has(session)) return response.writeHead(404).end();
  if (request.method === 'DELETE') return response.end();
  if (request.headers['last-event-id'] === 'parked') return stream(response), event(response, parked);
  if (request.method === 'GET') return stand(response);
  journal(body);
  const message = JSON.parse(body);
  if (message.method === 'initialize' && !stateless) {
    sessions.add(`s${++opened}`);
    response.setHeader('mcp-session-id', `s${opened}`);
  } else if (!session && !stateless) {
    return response.writeHead(400).end('No session');
  }
  response.on('close', () => response.writableEnded || journal(`hung up on ${message.id}`));
  const { act, status } = message.params?.arguments ?? {};
  if (act === 'status') return response.writeHead(status, { location: '/elsewhere' }).end();
  if (act === 'missing') return response.writeHead(404).end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error: { code: -32602, message: 'No such debug session' } }));
  if (act === 'drop') return response.destroy();
  if (act === 'forget') sessions.clear();
  if (act === 'flood') {
    response.writeHead(200, { 'content-type': 'application/json' }).write('{"result":"');
    const more = () => response.destroyed || response.write('x'.repeat(1 << 20), more);
    return more();
  }
  const reply = await answer(message, text => (stream(response), event(response, text)));
  if (!reply) return response.writeHead(202).end();
  if (act === 'park') return (parked = reply), stream(response), response.end('id: parked\nretry: 10\ndata:\n\n');
  if (act === 'linger') return stream(response), event(response, reply);
  if (response.headersSent) return event(response, reply), response.end();
  response.writeHead(stateless && reply.includes('"code":-32601') ? 404 : 200, { 'content-type': 'application/json' }).end(reply);
}

const server = http.createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString();
  journal(`${request.method} ${request.url} ${JSON.stringify(request.headers)}`);
  if (request.url === '/moved') return response.writeHead(307, { location: '/mcp' }).end();
  if (request.url === '/abroad') return response.writeHead(307, { location: `http://localhost:${server.address().port}/mcp` }).end();
  if (request.url === '/messages') journal(body);
  return request.url === '/mcp' ? streamable(request, response, body) : old(request, response, body);
}).listen(Number(process.argv[2] ?? 0), '127.0.0.1', () => console.log(server.address().port));
process.stdin.on('close', () => process.exit()).resume();
