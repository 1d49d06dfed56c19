import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import pLimit from 'p-limit';
import type { SpendingView } from '#spending/payments';
import { spawnService } from '../../test/support/processes.js';
import { changePolicy, type Charge, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../../test/support/payer.js';
import { eventually, Service, times } from '../../test/support/service.js';
import { CONNECTIONS, type LoadResult, sendPayments } from './load.js';

export interface Contender {
  readonly name: string;
  readonly url: string;
  readonly token: string;
  readonly userIds: readonly string[];
  /** Resolves when no work is left over from the load. The time that it takes counts. */
  caughtUp(): Promise<unknown>;
  /** Throws unless the books hold at least the payments that were acknowledged, and agree with each other. */
  audit(acknowledged: number): Promise<void>;
  stop(): Promise<unknown>;
}

export interface Measured extends LoadResult {
  readonly perSecond: number;
}

/** Full load for a while. The rate counts the time that the contender then needs to catch up. */
export async function measure(
  contender: Contender,
  seconds: number,
  userIds: readonly string[] = contender.userIds,
): Promise<Measured> {
  const startedAt = performance.now();
  const result = await sendPayments(contender.url, contender.token, userIds, seconds);
  await contender.caughtUp();
  return { ...result, perSecond: result.executed / ((performance.now() - startedAt) / 1_000) };
}

export async function startBaseline(name: string, databaseUrl: string, users: number): Promise<Contender> {
  if (name === 'emmett' && !existsSync('bench/emmett/node_modules'))
    execSync('npm ci', { cwd: 'bench/emmett', stdio: ['ignore', 2, 2] });
  const main = fileURLToPath(new URL('./baseline-server.js', import.meta.url));
  const server = await spawnService([main, name, databaseUrl], {}, (text) => process.stderr.write(text));
  const userIds = Array.from({ length: users }, (_, index) => `user-${index}`);
  const nothing = (): Promise<void> => Promise.resolve();
  return {
    name,
    url: server.url,
    token: '',
    userIds,
    caughtUp: nothing,
    audit: nothing,
    stop: () => server.stop('SIGKILL'),
  };
}

/** Every rule runs. The limits are only raised, so that the load does not end in rejections. */
export async function startCountersign(
  name: string,
  env: Record<string, string>,
  users: number,
): Promise<Contender & { readonly service: Service }> {
  const service = await Service.create({ env });
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT, { autoDailyMinor: 1e12, dailyMinor: 1e12, monthlyMinor: 1e12 });
  const inTurn = pLimit(CONNECTIONS);
  const payers = await times(users, () => inTurn(() => Payer.regular(service)));
  const { finance, auditor, orchestrator } = service.keys;
  // A query answers only once its read model has caught up, and all models move in step.
  const caughtUp = (): Promise<unknown> =>
    eventually(
      () =>
        Promise.all([
          service.call(finance, 'GET /v1/feed?limit=1'),
          service.call(finance, 'GET /v1/payments?limit=1'),
          service.call(auditor, 'GET /v1/audit/trail?limit=1'),
        ]),
      120_000,
    );

  async function audit(acknowledged: number): Promise<void> {
    const charges = await service.all<Charge>(finance, '/v1/sandbox/charges?limit=1000');
    const spending = await service.all<SpendingView>(finance, '/v1/spending?period=month&limit=1000');
    const total = (rows: { amountMinor: number }[]): number =>
      rows.reduce((sum, { amountMinor }) => sum + amountMinor, 0);
    const recorded = spending.reduce((sum, { payments }) => sum + payments, 0);
    if (charges.length !== recorded || total(charges) !== total(spending) || recorded < acknowledged + users) {
      throw new Error(
        `${name}: ${acknowledged + users} acknowledged, ${recorded} in the ledger, ${charges.length} at the provider`,
      );
    }
  }

  const userIds = payers.map(({ userId }) => userId);
  return {
    name,
    service,
    // A restart changes the port.
    get url(): string {
      return service.url;
    },
    token: orchestrator,
    userIds,
    caughtUp,
    audit,
    stop: () => service.destroy(),
  };
}
