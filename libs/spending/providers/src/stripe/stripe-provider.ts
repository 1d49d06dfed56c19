import type Stripe from 'stripe';
import type { Money } from '#core/money';
import type { Refusal } from '#core/refusal';
import type { ProviderDescriptor } from '../descriptor.js';
import { checkChargeOrder, checkShapes, type Eligibility, type References } from '../eligibility.js';
import { checkNewsSize, type DisputeNews, type News, type NewsHeaders, type NewsSource } from '../news.js';
import type {
  Cancelled,
  ChargeOrder,
  ChargeOutcome,
  Failed,
  ProviderOutcome,
  Provider,
  RefundOrder,
  TransferOrder,
  TransferOutcome,
} from '../provider.js';
import type { Activity, ProviderRecord, RecordPage, RecordQuery, Records } from '../records.js';
import { orUnavailable, orUnknown } from '../remote.js';
import { connect } from './api.js';
import { cancel, confirm, prepare } from './intents.js';
import { disputesOf, newsOf, pollNews, verify } from './news.js';
import { stripeEnvironment, type StripeOptions } from './options.js';
import { awaitingUser, list, lookUp } from './records.js';
import { cancelRefund, refund } from './refunds.js';
import { transfer } from './transfers.js';
import { checkChargeAmount } from './units.js';

const SHAPES = {
  method: { pattern: /^(pm|card)_\w{1,250}$/, expected: 'the id of a saved Stripe payment method (pm_…)' },
  customer: { pattern: /^cus_\w{1,250}$/, expected: 'the id of the Stripe customer who saved it (cus_…)' },
  destination: { pattern: /^(acct_\w{1,250})?$/, expected: 'the id of a connected Stripe account (acct_…)' },
};

export const STRIPE: ProviderDescriptor = {
  name: 'stripe',
  merchantAccount: SHAPES.destination,
  statementFormats: ['stripe'],
  sendsWebhooks: true,
  setup: {
    // STRIPE_MOCK_BIN only tells the tests where to find stripe-mock.
    ownsVariable: (name) => name.startsWith('STRIPE_') && name !== 'STRIPE_MOCK_BIN',
    createAdapter: (settings) => new StripeProvider(settings.parse(stripeEnvironment)),
  },
};

export class StripeProvider implements Provider, NewsSource, Records, Eligibility {
  readonly name = STRIPE.name;
  readonly acknowledgement = '';
  readonly account: string;
  readonly sandbox: boolean;
  // A # field, so that logging the provider cannot print its keys.
  readonly #options: StripeOptions;
  #sdk?: Promise<Stripe>;

  constructor(options: StripeOptions) {
    this.#options = options;
    this.sandbox = /^[sr]k_test_/.test(options.secretKey);
    // Test mode shares the account's id but none of its objects.
    this.account = this.sandbox ? `${options.accountId}_test` : options.accountId;
  }

  checkReferences(references: References): Refusal | undefined {
    return checkShapes(references, SHAPES);
  }

  checkAmount(money: Money): Failed | undefined {
    return checkChargeAmount(money);
  }

  async charge(order: ChargeOrder): Promise<ChargeOutcome> {
    const { providerRef: id } = order;
    if (id === undefined) return checkChargeOrder(this, order) ?? orUnknown(prepare(await this.#stripe(), order));
    return orUnknown(confirm(await this.#stripe(), order, { id, returnUrl: this.#options.returnUrl }));
  }

  async cancel(order: ChargeOrder): Promise<ProviderOutcome | Cancelled> {
    if (order.providerRef === undefined && checkChargeOrder(this, order)) return { status: 'cancelled' };
    return orUnknown(cancel(await this.#stripe(), order));
  }

  async refund(order: RefundOrder): Promise<ProviderOutcome> {
    return orUnknown(refund(await this.#stripe(), order));
  }

  async cancelRefund(order: RefundOrder, stoppedAt: number): Promise<ProviderOutcome | Cancelled> {
    return orUnknown(cancelRefund(await this.#stripe(), order, stoppedAt));
  }

  async transfer(order: TransferOrder): Promise<TransferOutcome> {
    return orUnknown(transfer(await this.#stripe(), order));
  }

  async readNews(rawBody: Buffer, headers: NewsHeaders): Promise<News[]> {
    checkNewsSize(rawBody);
    const stripe = await this.#stripe();
    const event = verify(stripe, this.#options.webhookSecrets, rawBody, headers);
    // Our key cannot read the objects of a connected account, or of the other mode.
    if (event.account || event.livemode === this.sandbox) return [];
    return orUnavailable('Stripe', newsOf(stripe, event));
  }

  async *pollNews(): AsyncGenerator<News> {
    yield* pollNews(await this.#stripe());
  }

  async disputesOf(charge: ChargeOrder): Promise<DisputeNews[]> {
    return orUnavailable('Stripe', disputesOf(await this.#stripe(), charge));
  }

  async lookUp(order: ChargeOrder | RefundOrder): Promise<ProviderRecord | undefined> {
    return orUnavailable('Stripe', lookUp(await this.#stripe(), order));
  }

  async list(query: RecordQuery): Promise<RecordPage> {
    return orUnavailable('Stripe', list(await this.#stripe(), query));
  }

  async activity(period: Pick<RecordQuery, 'from' | 'to'>): Promise<Activity[]> {
    return orUnavailable('Stripe', awaitingUser(await this.#stripe(), period));
  }

  #stripe(): Promise<Stripe> {
    return (this.#sdk ??= connect(this.#options));
  }
}
