import fc from 'fast-check';
import { correctClock } from '#core/ledger';
import { DAY_MS, HOUR_MS, periodAt } from '#core/time';
import { DECLINED, FACTOR, Wallet, yuan } from '../../test/wallet.js';
import { grantMandate, proposeMandate } from './mandates.js';
import { registerQuote } from './quotes.js';
import { mayBeDuplicate } from './recent.js';

const LIMIT = yuan(50);
const OVER = 'rejected daily_limit_exceeded';

/** As the ledger does it. */
function setClock(wallet: Wallet, now: number) {
  const from = wallet.now;
  wallet.now = now;
  wallet.run(correctClock, { from });
  return wallet;
}

function limited() {
  const velocity = { perMinute: 1e9, perDay: 1e9 };
  const wallet = Wallet.regular().limit({ dailyMinor: LIMIT, autoMaxMinor: LIMIT }, { velocity });
  return { wallet, today: wallet.now };
}

it('counts what was spent ahead against today, and opens the next day afresh', () => {
  const { wallet, today } = limited();
  wallet.spend(yuan(10));
  setClock(wallet, today + 400 * DAY_MS).spend(yuan(15));
  const failing = wallet.pay(yuan(5));

  expect(setClock(wallet, today).remaining.dailyMinor).toBe(yuan(20));
  wallet.settle(failing, DECLINED);
  expect(wallet.remaining.dailyMinor).toBe(yuan(25));
  expect(setClock(wallet, today + DAY_MS).remaining.dailyMinor).toBe(LIMIT);
});

it('gives no second allowance when the clock is wrongly put back and then right', () => {
  const { wallet, today } = limited();
  wallet.spend(yuan(10));
  setClock(wallet, today - DAY_MS).spend(yuan(40));

  expect([wallet.decide(1), setClock(wallet, today).decide(1)]).toEqual([OVER, OVER]);
  expect(setClock(wallet, today + DAY_MS).remaining.dailyMinor).toBe(LIMIT);
});

it('never passes the limit of a day as the clock named it, nor that of the real day once the clock is right', () => {
  const offsets = fc.constantFrom(0, 0, 8 * HOUR_MS, 13 * HOUR_MS, 2 * DAY_MS, 200 * DAY_MS, 400 * DAY_MS);
  const steps = fc.array(fc.tuple(offsets, fc.integer({ min: 1, max: 30 })), { maxLength: 20 });
  const property = fc.property(steps, (all) => {
    const { wallet, today } = limited();
    const byDay = new Map<string, number>();
    let total = 0;
    for (const [offsetMs, major] of all) {
      const fits = total + yuan(major) <= LIMIT;
      const isPaid = setClock(wallet, today + offsetMs).pay(yuan(major)).status === 'processing';
      if (offsetMs === 0) expect(isPaid).toBe(fits);
      if (!isPaid) continue;
      const { date } = periodAt(wallet.now, 'Asia/Shanghai', 'day');
      byDay.set(date, (byDay.get(date) ?? 0) + yuan(major));
      total += yuan(major);
    }
    expect(Math.max(...byDay.values())).toBeLessThanOrEqual(LIMIT);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it("does the same for a mandate's budget", () => {
  const { wallet, today } = limited();
  const under = { mandateId: 'man_1', utterance: null };
  const limits = { maxPerPaymentMinor: 900, budgetMinor: 900, period: 'week' as const, maxCount: 9 };
  const terms = { agentId: 'assistant', merchantIds: ['video'], currency: 'CNY', expiresAt: today + 700 * DAY_MS };
  wallet.run(proposeMandate, { mandateId: 'man_1', fingerprint: '', terms: { ...terms, ...limits } });
  wallet.run(grantMandate, { mandateId: 'man_1', factor: FACTOR });
  wallet.spend(300, under);
  setClock(wallet, today + 400 * DAY_MS).spend(400, under);

  expect(setClock(wallet, today).decide(201, under)).toBe('rejected mandate_budget_exceeded');
  expect(wallet.decide(200, under)).toBe('authorized within_mandate');
  expect(setClock(wallet, today + 7 * DAY_MS).decide(900, under)).toBe('authorized within_mandate');
});

it('lets the minute, a duplicate, a quote and a confirmation from ahead run out', () => {
  const wallet = Wallet.regular().limit({}, { velocity: { perMinute: 2, perDay: 100 } });
  const today = wallet.now;
  const { intent } = setClock(wallet, today + 400 * DAY_MS).spend(100, { reference: undefined });
  const quote = { quoteId: 'quo_1', merchantId: 'video', amountMinor: 500, currency: 'CNY' };
  wallet.run(registerQuote, { ...quote, fingerprint: '', sealedItems: '', validSeconds: 900 });
  const waiting = wallet.pay(100, { merchantId: 'books' });

  expect(setClock(wallet, today).decide(200)).toBe('rejected minute_velocity_exceeded');
  expect(wallet.verdict(wallet.current(waiting))).toMatch(/^expired/);
  expect(wallet.after(60).decide(500, { quoteId: 'quo_1' })).toContain('quote_expired');
  expect([mayBeDuplicate(wallet, intent), mayBeDuplicate(wallet.after(540), intent)]).toEqual([true, false]);
});
