import type { Daemon } from '../support/daemon.js';
import { projecting } from '../support/books.js';
import { saveAgent } from '../support/errand.js';
import { stockDirectory } from '../support/payer.js';
import { Service } from '../support/service.js';
import { cookieCases } from './cookie-cases.js';
import { ACCOUNTS, openIdCases } from './open-id-cases.js';
import { identityProviderOf, openIdSettings } from './open-id.js';
import { passkeyCases } from './passkey-cases.js';

let service: Service;
let provider: Daemon;

beforeAll(async () => {
  const openId = await openIdSettings('treasury=finance, internal-audit=auditor,');
  service = await Service.create({ env: { LOGIN_URL: 'https://host.example/login?app=shop', ...openId } });
  provider = identityProviderOf(service, ACCOUNTS);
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
