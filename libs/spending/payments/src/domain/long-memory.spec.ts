import { openSqlite } from '#core/database';
import { SqliteLog } from '#core/event-log';
import { CheckedClock, type Decider, KeyIndex, Ledger, systemOrigin, userStream } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { Clock, DAY_MS } from '#core/time';
import { endMandate, mandatesSlice, proposeMandate } from './mandates.js';
import { mayBeDuplicate, recentSlice } from './recent.js';

const [log, db] = [new SqliteLog(':memory:'), openSqlite(':memory:', 'rebuildable')];
const index = new KeyIndex([mandatesSlice, recentSlice], log);
const ledger = new Ledger(log, index, db, new CheckedClock(new Clock()));
const stream = userStream('someone');
const send = <Input>(decider: Decider<Input>, input: Input) =>
  ledger.transact({ stream, decider, input, origin: systemOrigin('test') }, (_, events) => events);

beforeAll(() => new ReadModels(db, [index], log).migrate());
afterAll(() => Promise.all([log.close(), db.close()]));

it("keeps a mandate's key taken after the mandate has been dropped from the state", async () => {
  const terms = {
    agentId: 'agent',
    merchantIds: ['cafe'],
    currency: 'CNY',
    maxPerPaymentMinor: 900,
    budgetMinor: 900,
    period: 'day',
    maxCount: 1,
    expiresAt: Date.now() + DAY_MS,
  } as const;
  for (let n = 0; n <= 200; n++) {
    await send(proposeMandate, { mandateId: `man_${n}`, fingerprint: 'first', terms });
    await send(endMandate, { mandateId: `man_${n}` });
  }
  expect(await ledger.read(stream, (view) => view.state(mandatesSlice).byId.has('man_0'))).toBe(false);

  expect(await send(proposeMandate, { mandateId: 'man_0', fingerprint: 'first', terms })).toEqual([]);
  await expect(send(proposeMandate, { mandateId: 'man_0', fingerprint: 'other', terms })).rejects.toMatchObject({
    code: 'idempotency_key_reused',
  });
});

it('takes a payment for a possible duplicate of one that failed and then went through after all', async () => {
  const intent = { paymentId: 'pay_1', agentId: 'agent', merchantId: 'cafe', amountMinor: 900, currency: 'CNY' };
  const record = (type: string) => send({ name: type, decide: () => [{ type, ...intent }] }, {});
  const isDuplicate = () => ledger.read(stream, (view) => mayBeDuplicate(view, { ...intent, paymentId: 'pay_2' }));
  await record('PaymentAuthorized');
  await record('ExecutionFailed');
  expect(await isDuplicate()).toBe(false);

  await record('Executed');
  expect(await isDuplicate()).toBe(true);
});
