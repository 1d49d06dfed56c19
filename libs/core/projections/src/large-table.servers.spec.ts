import { openPostgres } from '#core/database';
import { type PrivatePostgres, startPostgres } from '../../../../test/support/postgres.js';
import { describeLargeTable } from '../test/large-table-contract.js';

let server: PrivatePostgres;

beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server.stop());

describeLargeTable(async () => openPostgres(await server.newDatabase(), 'rebuildable'));
