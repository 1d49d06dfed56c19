import { openPostgres } from '#core/database';
import { anyPostgres, type Postgres } from '../support/postgres.js';
import { describeNotary } from './notary-contract.js';

let postgres: Postgres;

beforeAll(async () => {
  postgres = await anyPostgres();
}, 60_000);
afterAll(() => postgres.stop(), 60_000);

describe('on PostgreSQL', () => {
  describeNotary(async () => {
    const url = await postgres.newDatabase();
    const open = () => openPostgres(url, 'synced');
    return { readModels: open(), vault: open(), sandbox: open() };
  });
});
