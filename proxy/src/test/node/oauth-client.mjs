// Signs an official TypeScript client in: oauth-client.mjs sdk|client URL
// It prints the authorization address, reads the redirect from standard input, and reports what it could do.
import { createInterface } from 'node:readline/promises';

const [which, url] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport } = which === 'client'
  ? await import('@modelcontextprotocol/client')
  : { ...await import('@modelcontextprotocol/sdk/client/index.js'), ...await import('@modelcontextprotocol/sdk/client/streamableHttp.js') };

const input = createInterface({ input: process.stdin });
const lines = input[Symbol.asyncIterator]();
const kept = {};
const redirectUrl = 'http://127.0.0.1:7777/callback';
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: 'Official', redirect_uris: [redirectUrl], grant_types: ['authorization_code', 'refresh_token'] },
  clientInformation: () => kept.client,
  saveClientInformation: client => { kept.client = client; },
  tokens: () => kept.tokens,
  saveTokens: tokens => { kept.tokens = tokens; },
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: verifier => { kept.verifier = verifier; },
  discoveryState: () => kept.discovery,
  saveDiscoveryState: state => { kept.discovery = state; },
  redirectToAuthorization: address => console.log(address.href),
};

// The older SDK gives up on a 401 that arrives after a parallel call has refreshed, even one for the old token.
// So the replies to the parallel calls are handed over together, before any refresh can end.
const PARALLEL = 3;
const allReplied = Promise.withResolvers();
let replies = 0;
async function fetchInStep(address, init) {
  const response = await fetch(address, init);
  if (String(init?.body).includes('"tools/call"')) {
    await response.clone().text();
    if (++replies === PARALLEL) allReplied.resolve();
    await allReplied.promise;
  }
  return response;
}

const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider, fetch: fetchInStep });
const newClient = () => new Client({ name: 'official', version: '1' });

const first = newTransport();
await newClient().connect(first).catch(error => {
  if (!kept.verifier) throw error;
});
const answer = new URL((await lines.next()).value).searchParams;
await first.finishAuth(which === 'client' ? answer : answer.get('code'));

const client = newClient();
await client.connect(newTransport());
console.log((await client.listTools()).tools.map(tool => tool.name).sort().join(' '));

await lines.next(); // The test has let the access token expire.
const before = kept.tokens.refresh_token;
const look = () => client.callTool({ name: 'mcp__up__look', arguments: { text: 'ran' } });
await Promise.all(Array.from({ length: PARALLEL }, look)); // Each meets a 401, and each refreshes.
const result = await look();
console.log(result.content[0].text, kept.tokens.refresh_token === before ? 'unrefreshed' : 'refreshed');
await client.close();
input.close();
