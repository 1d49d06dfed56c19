import { Daemon } from '../support/daemon.js';
import { projecting } from '../support/books.js';
import { stockDirectory } from '../support/payer.js';
import { freePort } from '../support/ports.js';
import { Service } from '../support/service.js';
import { saveAgent } from '../consent/errand.js';
import { cookieCases } from './cookie-cases.js';
import { ACCOUNTS, openIdCases } from './open-id-cases.js';
import { passkeyCases } from './passkey-cases.js';

const CLIENT = { client_id: 'countersign', client_secret: 'a secret that only the two share' };

let service: Service;
let provider: Daemon;

beforeAll(async () => {
  const issuer = `http://127.0.0.1:${await freePort()}`;
  service = await Service.create({
    env: {
      LOGIN_URL: 'https://host.example/login?app=shop',
      OIDC_ISSUER: issuer,
      OIDC_CLIENT_ID: CLIENT.client_id,
      OIDC_CLIENT_SECRET: CLIENT.client_secret,
      OIDC_ROLES_CLAIM: 'access.groups',
      OIDC_ROLES: 'treasury=finance, internal-audit=auditor,',
    },
  });
  const callback = `http://localhost:${new URL(service.url).port}/v1/console/oidc/callback`;
  const client = { ...CLIENT, redirect_uris: [callback], token_endpoint_auth_method: 'client_secret_post' };
  const args = ['dist/test/sign-in/identity-provider.js', JSON.stringify({ issuer, client, accounts: ACCOUNTS })];
  provider = new Daemon(process.execPath, args, 'Listening');
  await Promise.all([stockDirectory(service), saveAgent(service, 'coach'), projecting(service)]);
});

afterAll(() => Promise.all([service.destroy(), provider.stop('SIGKILL')]));

describe('cookies', () => cookieCases(() => service));
describe('passkeys', () => passkeyCases(() => service));
describe('OpenID Connect', () =>
  openIdCases(
    () => service,
    () => provider,
  ));

it('decides all of it again from the log, and has logged no secret', async () => {
  const { code, stdout, stderr } = await service.cli('audit', 'replay');
  expect([code, stdout + stderr]).toEqual([0, expect.any(String)]);
  expect(service.log).not.toMatch(/cs[a-z]_|redacted|eyJ|only the two share/);
});
