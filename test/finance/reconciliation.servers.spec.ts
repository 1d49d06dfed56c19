import { anyPostgres, type Postgres } from '../support/postgres.js';
import { plantedBreaks } from './reconciliation-planted.js';

let postgres: Postgres;
afterAll(() => postgres.stop());

describe('reconciliation on PostgreSQL', () =>
  plantedBreaks(1_500, async () => {
    postgres = await anyPostgres();
    const url = await postgres.newDatabase();
    return { EVENT_LOG_URL: url, DATABASE_URL: url, MASTER_KEY: Buffer.alloc(32, 7).toString('base64') };
  }));
