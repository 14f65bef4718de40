// Runs the official conformance suite against Toolgate and prints every check as JSON, by scenario.
// Arguments: the MCP URL, a connection's token, a revision. The suite cannot send a token, so a relay adds it.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const [url, token, revision] = process.argv.slice(2);
const relay = http.createServer((request, response) => {
  const headers = { ...request.headers, authorization: `Bearer ${token}` };
  const onward = http.request(url, { method: request.method, headers }, answer => {
    response.writeHead(answer.statusCode, answer.headers).flushHeaders();
    answer.pipe(response);
  });
  request.pipe(onward.on('error', () => response.destroy()));
  response.on('close', () => response.writableFinished || onward.destroy());
}).listen(0, '127.0.0.1');
await once(relay, 'listening');

const results = fs.mkdtempSync(path.join(os.tmpdir(), 'conformance-'));
const suite = fileURLToPath(new URL('node_modules/@modelcontextprotocol/conformance/dist/index.js', import.meta.url));
const options = ['--url', `http://127.0.0.1:${relay.address().port}/mcp`, '--requirements', revision, '--timeout', '15000', '-o', results];
await new Promise(done => execFile(process.execPath, [suite, 'server', ...options], { maxBuffer: 1 << 28 }, done));

const scenarios = Object.fromEntries(fs.readdirSync(results).map(directory => [
  directory.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ''),
  JSON.parse(fs.readFileSync(path.join(results, directory, 'checks.json'), 'utf8')).map(({ id, status, errorMessage }) => ({ id, status, errorMessage })),
]));
fs.rmSync(results, { recursive: true });
process.stdout.write(JSON.stringify(scenarios), () => process.exit());
