// The scripted server behind OAuth, with oidc-provider as its authorization server. It prints its port.
// Whoever comes is signed in and consents. A refresh token works once; using it again revokes the grant.
import { once } from 'node:events';
import http from 'node:http';
import { journal, scripted } from './scripted.mjs';

console.warn = console.info = () => {}; // The provider warns of its development defaults.
const { default: Provider } = await import('oidc-provider');

async function listening() {
  const server = http.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return [server, `http://127.0.0.1:${server.address().port}`];
}
const [[authority, issuer], [mcp, origin]] = [await listening(), await listening()];
const resource = `${origin}/mcp`;

const provider = new Provider(issuer, {
  clients: [{ client_id: 'known', client_secret: 'the-known-secret', application_type: 'native', redirect_uris: ['http://localhost/api/v1/server-sign-in'], grant_types: ['authorization_code', 'refresh_token'] }],
  pkce: { required: () => true },
  rotateRefreshToken: true,
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    resourceIndicators: { enabled: true, getResourceServerInfo: (context, indicator) => ({ scope: 'tools', audience: indicator, accessTokenTTL: 3600 }) },
  },
});
provider.on('grant.success', context => journal(`granted ${context.oidc.params.grant_type} to ${context.oidc.client.clientId}`));

authority.on('request', async (request, response) => {
  if (!request.url.startsWith('/interaction/')) return provider.callback()(request, response);
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: 'admin', clientId: params.client_id });
  grant.addOIDCScope('offline_access');
  grant.addResourceScope(params.resource, 'tools');
  await provider.interactionFinished(request, response, { login: { accountId: 'admin' }, consent: { grantId: await grant.save() } });
});

const answer = scripted(() => {});
mcp.on('request', async (request, response) => {
  const json = value => response.writeHead(200, { 'content-type': 'application/json' }).end(value);
  if (request.url === '/metadata') return json(JSON.stringify({ resource, authorization_servers: [issuer] }));
  const body = Buffer.concat(await request.toArray()).toString();
  journal(`${request.url} ${request.headers.authorization}`);
  const token = await provider.AccessToken.find(request.headers.authorization?.replace('Bearer ', '') ?? 'none');
  if (request.url !== '/mcp' || token?.aud !== resource || token.scope !== 'tools') {
    return response.writeHead(401, { 'www-authenticate': `Bearer scope="tools", resource_metadata="${origin}/metadata"` }).end();
  }
  if (request.method !== 'POST') return response.writeHead(405).end();
  journal(body);
  const message = JSON.parse(body);
  const { act } = message.params?.arguments ?? {};
  if (act) await token.destroy();
  if (act === 'revoke') await provider.RefreshToken.revokeByGrantId(token.grantId);
  const reply = await answer(message, () => {});
  return reply ? json(reply) : response.writeHead(202).end();
});

console.log(mcp.address().port);
process.stdin.on('close', () => process.exit()).resume();
