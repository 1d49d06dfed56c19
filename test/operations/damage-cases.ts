import { sql } from 'kysely';
import type { Database } from '#core/database';
import { SNAPSHOT_EVERY } from '#core/ledger';
import { Payer } from '../support/payer.js';
import { eventually, type Service, times } from '../support/service.js';
import { scrape } from './support.js';

/** The service has a stocked directory and no velocity limit. */
export async function expectEmptiedIndexNotToDecide(service: Service, readModels: Database) {
  const indexed = async () => (await sql`select 1 from key_index limit 1`.execute(readModels.tables())).rows;
  const payer = await Payer.regular(service);
  const order = payer.body(200);
  const paid = (await payer.send(order, { key: 'first' })).body;
  await times(SNAPSHOT_EVERY / 4, () => payer.pay(100));
  await eventually(async () => expect(await indexed()).toHaveLength(1));
  await service.stop();
  await service.start();
  const charges = await payer.charges();
  expect((await payer.send(order, { key: 'first' })).body.id).toBe(paid.id);
  expect(await scrape(service)).toMatchObject({ countersign_key_index_faults_total: 0 });

  await sql`delete from key_index`.execute(readModels.tables());
  expect((await payer.send(order)).body.id).toBe(paid.id);
  expect((await payer.send(order, { key: 'first' })).headers.get('idempotent-replayed')).toBe('true');
  expect(await payer.charges()).toEqual(charges);
  expect((await scrape(service)).countersign_key_index_faults_total).toBeGreaterThan(0);
  await eventually(async () => expect(await indexed()).toHaveLength(1));
}
