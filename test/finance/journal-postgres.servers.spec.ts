import { anyPostgres, type Postgres } from '../support/postgres.js';
import { journalContract } from './journal-contract.js';

let postgres: Postgres;

beforeAll(async () => {
  postgres = await anyPostgres();
}, 60_000);
afterAll(() => postgres.stop(), 60_000);

journalContract(async () => {
  const url = await postgres.newDatabase();
  // The contract sets the service's clock, and the database's cannot follow.
  return { EVENT_LOG_URL: url, DATABASE_URL: url, CLOCK_CHECK: 'off' };
});
