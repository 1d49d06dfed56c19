import fc from 'fast-check';
import { SANDBOX_ROUTE } from '#spending/providers';
import { Wallet } from '../../test/wallet.js';
import { recordRefund, refundableMinor, requestRefund } from './refunds.js';
import { nextTransfer, openTransfer, recordTransfer, requestTransfer } from './transfers.js';

const PAID_MINOR = 1_000;
const SEED = 20_270_102;

/** A destination charge, beside a provider that keeps its own count of what each transfer has left. */
class Sale {
  readonly wallet = Wallet.regular();
  readonly transfers = new Map([['original', PAID_MINOR]]);
  private readonly paid;

  constructor() {
    this.wallet.defaultRoute = { ...SANDBOX_ROUTE, destination: 'acct_shop' };
    this.paid = this.wallet.spend(PAID_MINOR);
  }

  get payment() {
    return this.wallet.current(this.paid);
  }

  refund(wantedMinor: number) {
    const amountMinor = Math.min(wantedMinor, refundableMinor(this.payment));
    if (amountMinor === 0) return;
    const ids = { paymentId: this.paid.intent.paymentId, refundId: `ref_${this.payment.refunds.length}` };
    const terms = { amountMinor, fingerprint: '', sealedReason: '', requestedBy: { role: 'finance', id: 'key' } };
    this.wallet.run(requestRefund, { ...ids, ...terms, policy: this.wallet.facts.policy });
    if (!this.payment.refunds.at(-1)!.keepsTransfer) this.reverse('original', amountMinor);
  }

  end(pick: number, succeeds: boolean) {
    const live = this.payment.refunds.filter(({ status }) => status !== 'failed');
    if (live.length === 0) return;
    const { refundId, keepsTransfer } = live[pick % live.length]!;
    const failed = { status: 'failed', code: 'lost_card', transferReversed: keepsTransfer ? undefined : true } as const;
    const outcome = { ...(succeeds ? ({ status: 'succeeded' } as const) : failed), providerRef: refundId };
    this.wallet.run(recordRefund, { refundId, outcome });
  }

  /** Either requests a transfer or makes the open one, so that anything can happen in between. */
  transfer() {
    const { paymentId } = this.paid.intent;
    const open = openTransfer(this.payment);
    if (!open) return void this.wallet.run(requestTransfer, { paymentId });
    const { transferId, reverses, amountMinor } = open;
    if (reverses === undefined) this.transfers.set(transferId, amountMinor);
    else this.reverse(reverses, amountMinor);
    this.wallet.run(recordTransfer, {
      paymentId,
      transferId,
      outcome: { status: 'succeeded', providerRef: transferId, amountMinor },
    });
  }

  private reverse(transfer: string, amountMinor: number) {
    const leftMinor = this.transfers.get(transfer)! - amountMinor;
    expect(leftMinor).toBeGreaterThanOrEqual(0);
    this.transfers.set(transfer, leftMinor);
  }
}

it(`leaves the merchant the payment less its refunds, however refunds, failures and transfers interleave (seed ${SEED})`, () => {
  const step = fc.tuple(
    fc.constantFrom('refund', 'succeed', 'fail', 'transfer'),
    fc.integer({ min: 1, max: PAID_MINOR }),
  );
  const property = fc.property(fc.array(step, { minLength: 10, maxLength: 40, size: 'max' }), (steps) => {
    const sale = new Sale();
    for (const [action, value] of steps) {
      if (action === 'refund') sale.refund(value);
      else if (action === 'transfer') sale.transfer();
      else sale.end(value, action === 'succeed');
    }
    const live = sale.payment.refunds.filter(({ status }) => status !== 'failed');
    live.forEach((_, index) => sale.end(index, true));
    for (let turns = 0; turns < 100 && (openTransfer(sale.payment) ?? nextTransfer(sale.payment)); turns++)
      sale.transfer();
    const merchantMinor = [...sale.transfers.values()].reduce((sum, leftMinor) => sum + leftMinor);
    expect(merchantMinor).toBe(live.reduce((left, { amountMinor }) => left - amountMinor, PAID_MINOR));
  });
  fc.assert(property, { seed: SEED, numRuns: 300 });
});
