import type { SealedItem } from '#oversight/unsealing';
import type { Page } from '#core/database';
import { Payer, stockDirectory } from '../support/payer.js';
import { anyPostgres, type Postgres } from '../support/postgres.js';
import { eventually, Service } from '../support/service.js';
import { unseal } from '../support/unsealing.js';

let postgres: Postgres;
let service: Service;

beforeAll(async () => {
  postgres = await anyPostgres();
  const url = await postgres.newDatabase();
  service = await Service.create({ env: { EVENT_LOG_URL: url, DATABASE_URL: url } });
  await stockDirectory(service);
  await eventually(() => service.call(service.keys.auditor, 'GET /v1/audit/trail'));
}, 60_000);
afterAll(async () => {
  await service.destroy();
  await postgres.stop();
}, 60_000);

it('backtests, unseals and replays on PostgreSQL', async () => {
  const { admin, auditor } = service.keys;
  const payer = await Payer.regular(service);
  const paid = await payer.pay(300);
  const document = { velocity: { perMinute: 10, perDay: 1 } };
  const { id, extent } = await unseal(service, paid.traceId);
  const [tried, read, replayed] = await Promise.all([
    service.call(admin, 'POST /v1/policy/payments/backtest', { document }),
    service.call<Page<SealedItem>>(auditor, `POST /v1/audit/unsealings/${id}/read`),
    service.cli('audit', 'replay'),
  ]);
  expect(tried).toMatchObject({
    changed: 1,
    users: [{ userId: payer.userId, changes: [{ id: paid.id, would: 'rejected' }] }],
  });
  expect([extent, read.items.map(({ text }) => text)]).toEqual([{ commits: 2, streams: 1 }, ['付3.00元']]);
  expect(replayed).toMatchObject({ code: 0, stdout: expect.stringContaining('Every one gives what was recorded.') });
});
