import { DirectoryModule, type Profile, saveUser } from '#context/directory';
import { enrolFactor, type Factor, IdentityModule } from '#context/identity';
import { toDecimal } from '#core/money';
import { MerchantNames, readOrder } from '#spending/orders';
import { PolicyVersion } from '#context/policy';
import { Features } from '#core/features';
import { type ChargeOutcome, EXTERNAL_ROUTE, SANDBOX_ROUTE } from '#spending/providers';
import { MemoryStream } from '../../../core/ledger/test/memory-stream.js';
import { orderFor } from '../src/commands/order-finder.js';
import { confirmPayment } from '../src/domain/confirm.js';
import type { Intent } from '../src/domain/events.js';
import { recordCharge } from '../src/domain/execution.js';
import { getPayment } from '../src/domain/history.js';
import { type Payment, statusAt } from '../src/domain/payment.js';
import { type CurrencyPolicy, PAYMENT_POLICY, type PaymentPolicy } from '../src/domain/policy.js';
import { paymentOfKey, proposePayment } from '../src/domain/propose.js';
import { type Facts, limitsOf, remainingOf, RULES_VERSION } from '../src/domain/rules.js';
import { PaymentsModule } from '../src/payments.module.js';

export const FACTOR: Factor = { factorId: 'fac_1', type: 'pin' };
export const SUCCEEDED = { status: 'succeeded', providerRef: 'ch_1' } as const;
export const DECLINED = { status: 'failed', code: 'card_declined' } as const;
export const TIMED_OUT = { status: 'unknown', code: 'timeout' } as const;

const NAMES = new MerchantNames();

export const yuan = (major: number) => Math.round(major * 100);

export type Asked = Partial<Intent> & { utterance?: string | null; openSeconds?: number; fingerprint?: string };

/** One user's stream, driven through the real deciders. It starts at noon in Shanghai, with a PIN enrolled. */
export class Wallet extends MemoryStream {
  policy: PaymentPolicy = PAYMENT_POLICY.defaults;
  merchant: Facts['merchant'] = { version: 1, category: 'digital', trusted: true, irreversible: false, blocked: false };
  agent: Facts['agent'] = { version: 1, enabled: true };
  defaultRoute: Facts['defaultRoute'] = SANDBOX_ROUTE;
  private count = 0;

  constructor(startsAt = '2027-03-10T12:00:00+08:00', profile: Partial<Profile> = {}) {
    super(new Features([DirectoryModule, IdentityModule, PaymentsModule]).slices, Date.parse(startsAt));
    this.run(saveUser, { timeZone: 'Asia/Shanghai', currencies: ['CNY', 'USD'], paymentsEnabled: true, ...profile });
    this.run(enrolFactor, { factor: FACTOR, sessionOpenedAt: this.now });
  }

  /** One whose user paid the merchant long ago. */
  static regular(startsAt?: string, profile?: Partial<Profile>) {
    const wallet = new Wallet(startsAt, profile);
    const { now } = wallet;
    wallet.now -= 400 * 86_400_000;
    wallet.spend(1);
    wallet.now = now;
    return wallet;
  }

  get facts(): Facts {
    const { merchant, agent, defaultRoute } = this;
    const providers = {
      sandbox: { account: 'sandbox', sandbox: true },
      external: { account: EXTERNAL_ROUTE.account, sandbox: false },
    };
    return {
      rules: RULES_VERSION,
      policy: new PolicyVersion(1, this.policy),
      merchant,
      agent,
      providers,
      defaultRoute,
    };
  }

  get remaining() {
    return remainingOf(this, limitsOf(this, this.policy, 'CNY')!, 'CNY');
  }

  limit(changes: Partial<CurrencyPolicy>, sections: Partial<PaymentPolicy> = {}) {
    const { currencies } = this.policy;
    this.policy = {
      ...this.policy,
      ...sections,
      currencies: { ...currencies, CNY: { ...currencies.CNY!, ...changes } },
    };
    return this;
  }

  at(time: string) {
    this.now = Date.parse(time);
    return this;
  }

  after(seconds: number) {
    this.now += seconds * 1_000;
    return this;
  }

  /** By default the words state the amount, and the order has a number of its own. */
  proposal(amountMinor: number, { utterance, openSeconds, fingerprint = 'same', ...fields }: Asked = {}) {
    const number = ++this.count;
    const intent = {
      paymentId: `pay_${number}`,
      agentId: 'assistant',
      merchantId: 'video',
      amountMinor,
      currency: 'CNY',
      reference: `order-${number}`,
      ...fields,
    };
    const text = utterance === undefined ? `付${toDecimal(intent)}元` : utterance;
    return {
      intent,
      fingerprint,
      order: text === null ? undefined : orderFor(readOrder([{ utterance: text }], NAMES), intent),
      openSeconds,
      facts: this.facts,
    };
  }

  pay(amountMinor: number, asked?: Asked) {
    const proposal = this.proposal(amountMinor, asked);
    this.run(proposePayment, proposal);
    return paymentOfKey(this, proposal.intent.paymentId);
  }

  confirm({ intent }: Payment, factor?: Factor) {
    const { paymentId } = intent;
    this.run(confirmPayment, {
      paymentId,
      shown: intent,
      factor,
      followerId: `${paymentId}_follower`,
      facts: this.facts,
    });
    return getPayment(this, getPayment(this, paymentId).followedBy ?? paymentId);
  }

  settle({ intent: { paymentId } }: Payment, outcome: ChargeOutcome = SUCCEEDED, about?: string) {
    return this.run(recordCharge, { paymentId, outcome, about });
  }

  /** Pays, confirming if asked, and has the provider answer. */
  spend(amountMinor: number, asked?: Asked, outcome?: ChargeOutcome) {
    const payment = this.pay(amountMinor, asked);
    const authorized = payment.status === 'needs_confirmation' ? this.confirm(payment, FACTOR) : payment;
    if (authorized.status !== 'processing') throw new Error(`Could not spend: ${JSON.stringify(authorized.reasons)}`);
    this.settle(payment, outcome);
    return this.current(payment);
  }

  current({ intent }: Payment) {
    return getPayment(this, intent.paymentId);
  }

  /** The tier that was asked for, or the status, then the reasons. */
  verdict(payment: Payment) {
    const status = statusAt(payment, this.now);
    const head = status === 'processing' ? 'authorized' : status === 'needs_confirmation' ? payment.tier : status;
    return [head, ...payment.reasons.map(({ code }) => code)].join(' ');
  }

  decide(amountMinor: number, asked?: Asked) {
    return this.verdict(this.pay(amountMinor, asked));
  }
}
