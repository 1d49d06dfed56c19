// A real OpenID provider on loopback, as a program of its own: Jest cannot load it. It signs in whoever `login_hint` names.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import Provider, { type ClientMetadata } from 'oidc-provider';

const { issuer, client, accounts } = JSON.parse(process.argv[2]!) as {
  issuer: string;
  client: ClientMetadata;
  accounts: Record<string, object>;
};

const provider = new Provider(issuer, {
  clients: [client],
  claims: { openid: ['sub'], profile: ['name', 'access'], email: ['email'] },
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
});

async function interact(request: IncomingMessage, response: ServerResponse) {
  const { params } = await provider.interactionDetails(request, response);
  const accountId = String(params.login_hint);
  if (!(accountId in accounts)) return provider.interactionFinished(request, response, { error: 'access_denied' });
  const grant = new provider.Grant({ accountId, clientId: client.client_id });
  grant.addOIDCScope(String(params.scope));
  return provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

const serve = provider.callback();
createServer((request, response) => {
  void (request.url?.startsWith('/interaction/') ? interact : serve)(request, response);
}).listen(Number(new URL(issuer).port), '127.0.0.1', () => console.log('Listening'));
