import { randomBytes } from 'node:crypto';
import type { KeyRole } from '#context/identity';
import type { PaymentView } from '#spending/payments';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import type { Postgres } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';
import { countersign, eventually, Service } from '../support/service.js';

type Environment = Record<string, string>;

export function environmentOf(databaseUrl: string, redisUrl: string, logUrl = databaseUrl): Environment {
  const MASTER_KEY = randomBytes(32).toString('base64');
  return { EVENT_LOG_URL: logUrl, DATABASE_URL: databaseUrl, REDIS_URL: redisUrl, MASTER_KEY };
}

/** A new database that `migrate` has prepared for a role that owns nothing. */
export async function migratedEnvironment(postgres: Postgres, redisUrl: string, logUrl?: string) {
  const OWNER_URL = await postgres.newDatabase();
  const env = environmentOf((await postgres.newRole(OWNER_URL)).url, redisUrl, logUrl);
  await succeed(['migrate'], { ...env, MASTER_KEY: '', OWNER_URL });
  return env;
}

async function succeed(args: string[], env: Environment) {
  const { code, stdout, stderr } = await countersign(args, { env });
  if (code !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

/** The processes of one deployment. They share no folder. */
export class Cluster {
  private readonly keys = {} as Record<KeyRole, string>;
  private readonly instances: Service[] = [];

  constructor(readonly env: Environment) {}

  start(command: 'api' | 'worker' | 'serve', ...flags: string[]) {
    return this.instance().start(flags, command);
  }

  instance() {
    const folder = scratchFolder();
    const service = new Service(folder.path, this.keys, this.env, folder.remove);
    this.instances.push(service);
    return service;
  }

  async init() {
    const { keys } = JSON.parse(await succeed(['init', '--json'], this.env)) as Pick<Service, 'keys'>;
    Object.assign(this.keys, keys);
  }

  /** Merchants, an agent and roomy limits, in force on all the given instances. */
  async stock(first: Service, ...others: Service[]) {
    await eventually(() => stockDirectory(first));
    await changePolicy(first, NO_VELOCITY_LIMIT, { autoDailyMinor: 400_000 });
    const payer = await Payer.regular(first);
    for (const other of others) {
      await eventually(async () =>
        expect(await other.call(other.keys.admin, 'GET /v1/policy/payments')).toMatchObject(NO_VELOCITY_LIMIT),
      );
      await eventually(async () => expect((await via(other, payer).pay(100)).status).toBe('executed'));
    }
  }

  destroy() {
    return Promise.all(this.instances.map((instance) => instance.destroy()));
  }
}

/** The same user, reaching another instance. */
export function via(instance: Service, { userId, token }: Payer) {
  return new Payer(instance, userId, token);
}

/** From the read model, which only a worker fills. */
export function listedPayments({ service, userId }: Payer) {
  return service.all<PaymentView>(service.keys.finance, `/v1/payments?userId=${userId}`);
}

/** A payment whose provider timed out, so that only a job can finish it. */
export async function strandedPayment(service: Service) {
  const payer = await Payer.regular(service);
  await payer.useMethod('timeout_before_charge');
  const payment = await payer.pay(300);
  expect(payment.status).toBe('processing');
  const status = async () => (await payer.get(payment)).status;
  return { id: payment.id, status, settled: () => eventually(async () => expect(await status()).toBe('executed')) };
}

export const totalOf = (items: { amountMinor: number }[]) => items.reduce((sum, item) => sum + item.amountMinor, 0);
