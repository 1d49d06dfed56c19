import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import pg from 'pg';

// What a team would build instead. Each makes two durable commits a payment, one before the provider's call and one
// after. None authenticates, reads the amount, seals, hashes or calls a provider, which favours them.

export interface Order {
  readonly id: string;
  readonly key: string;
  readonly userId: string;
  readonly amountMinor: number;
}

export type Pay = (order: Order) => Promise<void>;

interface Fact {
  readonly type: string;
  readonly data: Partial<Order>;
}

function decisionOn(order: Order): Fact[] {
  const data = { id: order.id, amountMinor: order.amountMinor };
  return [
    { type: 'IntentRecorded', data: order },
    { type: 'AmountValidated', data },
    { type: 'Authorized', data },
  ];
}

const STATEMENTS = {
  count:
    'insert into totals values ($1, $2) on conflict (payer) do update set spent = totals.spent + $2 returning spent',
  open: "insert into orders values ($1, $2, $3, $4, 'authorized') on conflict do nothing",
  recordDecision: 'insert into history (payer, type, data) values ($1, $2, $3), ($1, $4, $5), ($1, $6, $7)',
  close: "update orders set status = 'executed' where id = $1",
  recordOutcome: "insert into history (payer, type, data) values ($1, 'Executed', $2)",
};

async function handWritten(url: string): Promise<Pay> {
  const pool = new pg.Pool({ connectionString: url, max: 20 });
  await pool.query(`
    create table totals (payer text primary key, spent bigint);
    create table orders (id uuid primary key, payer text, key text, amount bigint, status text, unique (payer, key));
    create table history (position bigserial primary key, payer text, type text, data jsonb);
    create index on history (payer, position)`);
  return async (order) => {
    const { id, key, userId, amountMinor } = order;
    const client = await pool.connect();
    const prepared = (name: keyof typeof STATEMENTS, values: unknown[]): Promise<unknown> =>
      client.query({ name, text: STATEMENTS[name], values });
    try {
      await client.query('begin');
      await prepared('count', [userId, amountMinor]);
      await prepared('open', [id, userId, key, amountMinor]);
      await prepared('recordDecision', [userId, ...decisionOn(order).flatMap(({ type, data }) => [type, data])]);
      await client.query('commit');
      await client.query('begin');
      await prepared('close', [id]);
      await prepared('recordOutcome', [userId, { id }]);
      await client.query('commit');
    } finally {
      client.release();
    }
  };
}

interface Wallet {
  spentMinor: number;
  readonly keys: Set<string | undefined>;
}

type Handle = (store: unknown, stream: string, decide: (wallet: Wallet) => Fact[]) => Promise<unknown>;

async function emmett(url: string): Promise<Pay> {
  const load = createRequire(resolve('bench/emmett/package.json'));
  const { CommandHandler } = load('@event-driven-io/emmett') as { CommandHandler: (options: object) => Handle };
  const { getPostgreSQLEventStore } = load('@event-driven-io/emmett-postgresql') as {
    getPostgreSQLEventStore: (url: string) => { schema: { migrate(): Promise<unknown> } };
  };
  const store = getPostgreSQLEventStore(url);
  await store.schema.migrate();
  const handle = CommandHandler({
    initialState: (): Wallet => ({ spentMinor: 0, keys: new Set() }),
    evolve(wallet: Wallet, { type, data }: Fact): Wallet {
      if (type === 'IntentRecorded') wallet.keys.add(data.key);
      else if (type === 'Authorized') wallet.spentMinor += data.amountMinor ?? 0;
      return wallet;
    },
    retry: { onVersionConflict: true },
  });
  return async (order) => {
    const stream = `user-${order.userId}`;
    await handle(store, stream, ({ keys, spentMinor }) =>
      keys.has(order.key) || spentMinor > 1e12 ? [] : decisionOn(order),
    );
    await handle(store, stream, () => [{ type: 'Executed', data: { id: order.id } }]);
  };
}

export const BASELINES: Record<string, ((url: string) => Promise<Pay>) | undefined> = {
  ceiling: () => Promise.resolve(() => Promise.resolve()),
  'hand-written': handWritten,
  emmett,
};
