// Uses the fixture through Toolgate with the official TypeScript client of a revision, and prints what it saw.
// Arguments: the revision, then a command to reach Toolgate over stdio, or nothing for HTTP.
const [revision, command, ...args] = process.argv.slice(2);
const { TOOLGATE_URL, TOOLGATE_TOKEN } = process.env;
const stateless = revision === '2026-07-28';
const load = (modern, older) => import(`@modelcontextprotocol/${stateless ? `client${modern}` : `sdk/client/${older}.js`}`);

const { Client } = await load('', 'index');
const transport = command
  ? new (await load('/stdio', 'stdio')).StdioClientTransport({ command, args, env: process.env })
  : new (await load('', 'streamableHttp')).StreamableHTTPClientTransport(new URL(`${TOOLGATE_URL}/mcp`), {
    requestInit: { headers: { authorization: `Bearer ${TOOLGATE_TOKEN}` } },
  });
const client = new Client({ name: 'test', version: '1' }, { capabilities: { elicitation: {} }, versionNegotiation: { mode: { pin: revision } } });
const schemas = stateless ? {} : await import('@modelcontextprotocol/sdk/types.js');

const seen = {};
client.setRequestHandler(schemas.ElicitRequestSchema ?? 'elicitation/create', () => ({ action: 'accept', content: { ok: true } }));
client.setNotificationHandler(schemas.ResourceUpdatedNotificationSchema ?? 'notifications/resources/updated', ({ params }) => (seen.updated = params.uri));
await client.connect(transport);

async function call(name, given = {}) {
  const options = { onprogress: () => (seen.progressed = true) };
  const params = { name, arguments: given };
  return (await (stateless ? client.callTool(params, options) : client.callTool(params, undefined, options))).content[0].text;
}

seen.revision = client.getNegotiatedProtocolVersion?.() ?? revision;
seen.listed = (await client.listTools()).tools.some(tool => tool.name === 'approval_wait');
seen.mirrored = JSON.parse(await call('test_mirrored_header', { region: '안녕' }));
seen.answered = JSON.parse(await call('confirm_then_report'));
await call('test_tool_with_progress');

const uri = 'test://watched-resource';
await (stateless ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }));
for (let tries = 0; tries < 500 && !seen.updated; tries++) await call('touch', { uri });

await client.close();
console.log(JSON.stringify(seen));
