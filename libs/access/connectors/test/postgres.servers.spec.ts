import { anyPostgres, type Postgres, queryOnce } from '../../../../test/support/postgres.js';
import { describeSqlContract } from './sql-contract.js';

let server: Postgres;
beforeAll(async () => {
  server = await anyPostgres();
});
afterAll(() => server.stop());

describeSqlContract('PostgreSQL', async (statements) => {
  const url = await server.newDatabase();
  await queryOnce(url, statements);
  return url;
});
