import { Daemon } from '../support/daemon.js';
import { freePort } from '../support/ports.js';
import type { Service } from '../support/service.js';

const CLIENT = { client_id: 'countersign', client_secret: 'a secret that only the two share' };

/** The settings of a service whose identity provider is yet to start. `roles` is as in OIDC_ROLES. */
export async function openIdSettings(roles: string) {
  return {
    OIDC_ISSUER: `http://127.0.0.1:${await freePort()}`,
    OIDC_CLIENT_ID: CLIENT.client_id,
    OIDC_CLIENT_SECRET: CLIENT.client_secret,
    OIDC_ROLES_CLAIM: 'access.groups',
    OIDC_ROLES: roles,
  };
}

/** The provider that the service's settings name, not yet started. `accounts` has each account's claims. */
export function identityProviderOf({ url, env }: Service, accounts: Record<string, object>) {
  const callback = `http://localhost:${new URL(url).port}/v1/console/oidc/callback`;
  const client = { ...CLIENT, redirect_uris: [callback], token_endpoint_auth_method: 'client_secret_post' };
  const args = [
    'dist/test/sign-in/identity-provider.js',
    JSON.stringify({ issuer: env.OIDC_ISSUER, client, accounts }),
  ];
  return new Daemon(process.execPath, args, 'Listening');
}
