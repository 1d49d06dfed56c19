import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { anyPostgres, type Postgres } from '../support/postgres.js';
import { Service } from '../support/service.js';
import { Desk, reportOf } from './reconciliation-desk.js';
import { plantedBreaks } from './reconciliation-planted.js';

let postgres: Postgres;
beforeAll(async () => (postgres = await anyPostgres()), 120_000);
afterAll(() => postgres.stop());

describe('reconciliation on PostgreSQL', () =>
  plantedBreaks(1_500, async () => {
    const url = await postgres.newDatabase();
    const MASTER_KEY = Buffer.alloc(32, 7).toString('base64');
    // The service's clock is set to certain hours, and the database's cannot follow.
    return { EVENT_LOG_URL: url, DATABASE_URL: url, MASTER_KEY, CLOCK_CHECK: 'off' };
  }));

it('keeps imported rows when an embedded deployment moves to PostgreSQL', async () => {
  const service = await Service.create();
  try {
    const desk = new Desk(service);
    const sale = (id: string) => ({ id, at: Date.UTC(2025, 0, 1), amountMinor: 500 });
    await desk.upload(reportOf([sale('txn_1')]), { provider: 'sandbox' });
    await service.stop();
    const url = await postgres.newDatabase();
    const MASTER_KEY = readFileSync(join(service.data, 'master.key'), 'utf8').trim();
    Object.assign(service.env, { EVENT_LOG_URL: url, DATABASE_URL: url, MASTER_KEY });
    expect(await service.cli('log', 'copy')).toMatchObject({ code: 0 });
    await service.start();

    const { body } = await desk.upload(reportOf([sale('txn_1'), sale('txn_2')]), { provider: 'sandbox' });
    expect(body).toMatchObject({ rowCount: 2, newRows: 1 });
  } finally {
    await service.destroy();
  }
}, 300_000);
