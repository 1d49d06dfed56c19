// Usage: node dist/bench/replay.js [EVENTS] [USERS]
// Makes real payments, then times the commands, start-up included, at a tenth of the events and at all of them, so that
// growth in memory shows. With one user it is the worst case for memory.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { type BacktestReport } from '#oversight/backtest';
import { type ReplayReport } from '#oversight/replay';
import { Traces, trailProjection } from '#oversight/trail';
import { SaveAgent, SaveMerchant, SaveUser, Users } from '#context/directory';
import { callerOf } from '#context/identity';
import { newTraceId, systemOrigin } from '#core/ledger';
import { ConfirmPayment, PAYMENT_POLICY, ProposePayment } from '#spending/payments';
import { PublishPolicy } from '#context/policy';
import { ReadModels } from '#core/projections';
import { Settings } from '#core/settings';
import { createMasterKey } from '#core/stores';
import { runBackground, withServices } from '#server';
import { scratchFolder } from '../test/support/scratch.js';
import { eventually, times } from '../test/support/service.js';
import { measureCommand } from './support/command.js';
import { latencySummary } from './support/figures.js';

const EVENTS = Number(process.argv[2] ?? 1_000_000);
const USERS = Number(process.argv[3] ?? Math.ceil(EVENTS / 1_000));
const EVENTS_PER_PAYMENT = 5;
const AT_ONCE = 64;
const LOOK_UPS = 1_000;
const ROOMY = {
  autoMaxMinor: 1_000,
  autoDailyMinor: 1e12,
  strongFromMinor: 1e6,
  singleMinor: 1e6,
  dailyMinor: 1e12,
  monthlyMinor: 1e12,
};
/** It asks about a fifth of the payments, and rejects each user's last quarter or so. */
const DRAFT = {
  currencies: {
    CNY: { ...ROOMY, autoMaxMinor: 800, dailyMinor: Math.round((400 * EVENTS) / EVENTS_PER_PAYMENT / USERS) },
  },
};

const folder = scratchFolder();
const settings = new Settings({ DATA_DIR: folder.path, LOG_LEVEL: 'warn' });
const traceIds: string[] = [];

async function found(services: INestApplicationContext): Promise<void> {
  const origin = systemOrigin('bench');
  const commands = services.get(CommandBus);
  await commands.execute(new SaveMerchant({ id: 'video', name: 'Video', category: 'digital', trusted: true }, origin));
  await commands.execute(new SaveAgent({ id: 'assistant', name: 'Assistant', roles: [] }, origin));
  const sections = { currencies: { CNY: ROOMY }, velocity: { perMinute: 1e9, perDay: 1e9 } };
  await commands.execute(new PublishPolicy({ kind: PAYMENT_POLICY, sections }, origin));
  const profile = { currencies: ['CNY'], paymentsEnabled: true };
  for (let user = 0; user < USERS; user++)
    await commands.execute(new SaveUser({ userId: `user-${user}`, changes: profile }, origin));
}

async function pay(services: INestApplicationContext, index: number): Promise<void> {
  const commands = services.get(CommandBus);
  const userId = `user-${index % USERS}`;
  const yuan = 1 + (Math.floor(index / USERS) % 10);
  const terms = { merchantId: 'video', amountMinor: yuan * 100, currency: 'CNY' };
  const request = { ...terms, userId, agentId: 'assistant', utterance: `付${yuan}元`, reference: `order-${index}` };
  const caller = callerOf({ role: 'orchestrator', id: 'key_0123456789abcdef' }, newTraceId());
  const { id, status } = (
    await commands.execute(new ProposePayment({ request, idempotencyKey: String(index) }, caller))
  ).result;
  traceIds.push(caller.traceId);
  if (status === 'rejected') throw new Error('A payment was rejected');
  if (status !== 'needs_confirmation') return;
  const { userKey } = await services.get(Users).byId(userId);
  const user = callerOf(
    { role: 'user' as const, id: 'ses_0123456789abcdef', userKey, openedAt: Date.now() },
    newTraceId(),
  );
  await commands.execute(new ConfirmPayment({ paymentId: id, shown: terms }, user));
}

/** Pays until there are that many events, and returns how long a look-up of one of the traces then takes. */
async function grow(services: INestApplicationContext, events: number): Promise<object> {
  let next = traceIds.length;
  if (next === 0) await found(services).then(() => pay(services, next++));
  await times(AT_ONCE, async () => {
    while (next < events / EVENTS_PER_PAYMENT) await pay(services, next++);
  });
  await eventually(() => services.get(ReadModels).fresh(trailProjection), 600_000);
  const spent: number[] = [];
  for (let round = 0; round < LOOK_UPS; round++) {
    const traceId = traceIds[Math.floor(Math.random() * traceIds.length)] ?? '';
    const started = performance.now();
    const { items } = await services.get(Traces).events(traceId, {});
    spent.push(performance.now() - started);
    if (items.length < EVENTS_PER_PAYMENT) throw new Error('A trace lacks events');
  }
  return latencySummary(spent);
}

function measure(...args: string[]): object {
  const { result, figures } = measureCommand([...args, '--data', folder.path]);
  const { changed, undecided } = result as ReplayReport & Partial<BacktestReport>;
  if (undecided) throw new Error(`${undecided} commands could not be decided`);
  return { ...figures, changed };
}

try {
  createMasterKey(settings);
  writeFileSync(join(folder.path, 'draft.json'), JSON.stringify(DRAFT));
  for (const events of [EVENTS / 10, EVENTS]) {
    const work = async (services: INestApplicationContext): Promise<object> => {
      const done = new AbortController();
      const background = runBackground(services, { projections: true, jobs: false }, done.signal);
      return (await Promise.all([grow(services, events).finally(() => done.abort()), background]))[0];
    };
    console.log('trace look-up', JSON.stringify(await withServices(settings, work, { create: true })));
    console.log('replay       ', JSON.stringify(measure('audit', 'replay')));
    console.log('backtest     ', JSON.stringify(measure('policy', 'backtest', join(folder.path, 'draft.json'))));
  }
} finally {
  folder.remove();
}
