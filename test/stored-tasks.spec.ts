import { randomUUID } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Settings } from '#core/settings';
import { loadMasterKeys } from '#core/stores';
import { verifyStores } from '#oversight/backups';
import { replay } from '#oversight/replay';
import type { PaymentView } from '#spending/payments';
import { withLog } from '#server';
import { clockAt, type ExpectedTasks, FIXTURES, inStores } from './fixtures/fixture.js';
import { codesOf, Payer } from './support/payer.js';
import { scratchFolder } from './support/scratch.js';
import { Service } from './support/service.js';

const FOLDER = join(FIXTURES, 'format-1-tasks');
const expected = JSON.parse(readFileSync(join(FOLDER, 'expected.json'), 'utf8')) as ExpectedTasks;
const { keys, user, open, payments, mandateId } = expected;

describe('the tasks that release 0.1.0 left', () => {
  let service: Service;
  let payer: Payer;

  beforeAll(async () => {
    const { path, remove } = scratchFolder();
    cpSync(join(FOLDER, 'data'), path, { recursive: true });
    service = new Service(path, keys, clockAt(Date.parse(expected.writtenAt)), remove);
    payer = new Payer(service, user.id, user.session);
    await service.start(['--no-jobs']);
  });
  afterAll(() => service.destroy());

  /** With an order number and a quote of its own, so that only the words can show it to be a repeat. */
  async function pay({ token }: { token: string }, amountMinor: number, fields: { merchantId?: string } = {}) {
    const price = { merchantId: fields.merchantId ?? 'video', amountMinor, currency: 'CNY' };
    const items = [{ name: '会员', quantity: 1 }];
    const quote = await service.call<{ id: string }>(keys.app, 'POST /v1/quotes', { userId: user.id, ...price, items });
    const body = { ...price, quoteId: quote.id, reference: randomUUID(), ...fields };
    return service.call<PaymentView>(token, 'POST /v1/payments', body);
  }

  const outcomeOf = (payment: PaymentView) => [payment.status, ...codesOf(payment)];

  it('answers each retry with what it made before', async () => {
    const lastPosition = () => inStores(service.data, ({ log }) => log.lastPosition());
    const before = await lastPosition();
    for (const { token, key, body, reply } of payments)
      expect(await service.call(token, 'POST /v1/payments', body, { key })).toMatchObject(reply);
    for (const { id, terms, key } of Object.values(open))
      expect(await service.call(keys.orchestrator, 'POST /v1/tasks', terms, { key })).toMatchObject({ id });
    expect(await lastPosition()).toBe(before);
  });

  it.each([
    ['a total', open.total, 600, {}],
    ['a ceiling', open.ceiling, 200, {}],
    ['a quote and no amount', open.quote, 620, {}],
    ['a mandate and no amount', open.mandate, 630, { merchantId: 'books', mandateId }],
    ['a sub-task', open.subTask, 640, {}],
    ['another amount that the user confirmed', open.confirmed, 650, {}],
    ['a payment that still waits', open.waiting, 661, {}],
  ])('asks before it pays again on words that were used with %s', async (_, task, amountMinor, fields) => {
    expect(outcomeOf(await pay(task, amountMinor, fields))).toEqual(['needs_confirmation', 'words_already_used']);
  });

  it('asks in a task that is opened again with the same words, and not in one with a new order', async () => {
    const reopen = (fields: object) =>
      service.call<{ token: string }>(keys.orchestrator, 'POST /v1/tasks', { ...open.total.terms, ...fields });
    expect(outcomeOf(await pay(await reopen({}), 600))).toEqual(['needs_confirmation', 'words_already_used']);
    expect((await pay(await reopen({ utterance: '付6.9元' }), 690)).status).toBe('executed');
  });

  it.each([
    ['were never used', open.unused, 670],
    ['led only to a rejection', open.rejected, 680],
  ])('pays once on words that %s', async (_, task, amountMinor) => {
    expect(outcomeOf(await pay(task, amountMinor))).toEqual(['executed', 'within_auto_limits']);
    expect(outcomeOf(await pay(task, amountMinor))).toEqual(['needs_confirmation', 'words_already_used']);
  });

  it('shows a waiting payment with its words, and charges it once confirmed', async () => {
    const payment = await payer.get({ id: expected.waiting });
    expect(payment).toMatchObject({ status: 'needs_confirmation', utterance: '帮我买这部电影' });
    expect((await payer.confirm(payment)).status).toBe('executed');
    expect((await payer.charges()).filter(({ paymentId }) => paymentId === payment.id)).toHaveLength(1);
  });

  it('verifies, and replays its decisions together with those made since', async () => {
    const { commits } = await inStores(service.data, ({ log, vault }, settings) =>
      verifyStores(log, vault, loadMasterKeys(settings)),
    );
    expect(commits).toBeGreaterThanOrEqual(expected.commits);
    const settings = new Settings({ DATA_DIR: service.data, LOG_LEVEL: 'error' });
    const report = await withLog(settings, replay);
    expect(report).toMatchObject({ commits, findings: [] });
    expect(report.commands.ProposePayment).toBeGreaterThan(payments.length);
  });
});
