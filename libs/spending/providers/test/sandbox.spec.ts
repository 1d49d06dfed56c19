import { type Database, openSqlite } from '#core/database';
import { Clock } from '#core/time';
import { SandboxBooks, sandboxMigrations } from '../src/sandbox/sandbox-books.js';
import { SANDBOX_ROUTE, SandboxProvider } from '../src/sandbox/sandbox-provider.js';
import { chargeOrder } from './orders.js';
import { providerContract } from './provider-contract.js';

let db: Database;

beforeEach(async () => {
  db = openSqlite(':memory:', 'synced');
  await db.migrate('sandbox', sandboxMigrations);
});
afterEach(() => db.close());

providerContract(() => {
  const books = new SandboxBooks(db);
  return {
    provider: new SandboxProvider(books, new Clock(), { base: 'http://localhost' }),
    order: (changes) => chargeOrder(SANDBOX_ROUTE, 'CNY', changes),
    decliningMethod: 'decline',
    books: async () =>
      (await books.list({})).items.map((charge) => ({
        paymentId: charge.payment_id,
        amount: charge.amount_minor,
        refunded: charge.refunded_minor,
      })),
  };
});
