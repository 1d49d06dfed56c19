import {
  ConfirmPayment,
  EndMandate,
  GrantMandate,
  PaymentQueries,
  type PaymentRequest,
  type PaymentView,
  ProposeMandate,
  ProposePayment,
  type RefundView,
  RegisterQuote,
  RequestRefund,
  ReviewRefund,
  WithdrawPayment,
} from '#spending/payments';
import { DAY_MS, HOUR_MS } from '#core/time';
import { type Client, type Person, PRIVATE } from './client.js';
import type { Host } from './host.js';
import { AGENT, type Organisation } from './organisation.js';

interface Attempt {
  readonly person: Person;
  readonly key: string;
  readonly body: PaymentRequest;
  readonly saidMinor?: number;
}

/** An agent that pays and retries, and the people who answer it. */
export class Shopping {
  private readonly attempts: Attempt[] = [];
  private readonly seen: { person: Person; payment: PaymentView }[] = [];
  private readonly mandates: { person: Person; id: string }[] = [];

  constructor(
    private readonly client: Client,
    private readonly organisation: Organisation,
    private readonly host: Host,
  ) {}

  buy(person = this.organisation.someone(), terms: Partial<PaymentRequest> = {}): Promise<void> {
    const { random } = this.client;
    const amountMinor =
      terms.amountMinor ?? 100 * (random.chance(0.8) ? random.between(1, 10) : random.between(11, 25));
    const speaks = random.chance((terms.quoteId ?? terms.mandateId) ? 0.1 : 0.95);
    const saidMinor = speaks ? amountMinor * (random.chance(0.07) ? 10 : 1) : undefined;
    const body = {
      userId: person.userId,
      agentId: AGENT,
      merchantId: random.weighted([
        [16, 'cafe'],
        [2, 'music'],
        [1, 'clinic'],
        [1, 'stall'],
        [0.3, 'nobody'],
      ]),
      amountMinor,
      currency: random.chance(0.02) ? 'USD' : 'CNY',
      reference: random.chance(0.6) ? `order-${random.between(1, 60)}` : undefined,
      utterance: saidMinor === undefined ? undefined : `${PRIVATE}，帮我付${saidMinor / 100}元`,
      expiresInSeconds: random.chance(0.15) ? 2 : undefined,
      ...terms,
    };
    return this.propose({ person, key: this.client.freshKey(), body, saidMinor });
  }

  /** Several at once, which is what finds a limit that is not checked at the head of the stream. */
  splurge(): Promise<unknown> {
    const person = this.organisation.someone();
    return Promise.all([1, 2, 3, 4].map(() => this.buy(person)));
  }

  async retry(how: 'same key' | 'fresh key' | 'other body'): Promise<void> {
    const attempt = this.client.random.recent(this.attempts);
    if (!attempt) return;
    const body = how === 'other body' ? { ...attempt.body, amountMinor: attempt.body.amountMinor + 100 } : attempt.body;
    await this.propose({ ...attempt, body, key: how === 'fresh key' ? this.client.freshKey() : attempt.key });
  }

  async buyFromQuote(): Promise<void> {
    const { random } = this.client;
    const person = this.organisation.someone();
    const terms = { merchantId: 'cafe', amountMinor: 100 * random.between(1, 12), currency: 'CNY' };
    const body = { ...terms, userId: person.userId, items: [PRIVATE], expiresInSeconds: random.pick([1, 600, 600]) };
    const quote = await this.client.send('quote', { body }, ({ run, as }) =>
      run(new RegisterQuote({ request: body }, as('app'))),
    );
    if (!quote) return;
    const use = (): Promise<void> =>
      this.buy(person, { ...terms, quoteId: quote.result.id, ...(random.chance(0.1) && { amountMinor: 50 }) });
    await this.sometimesTwice(use);
    if (random.chance(0.4)) await use();
  }

  async grantMandate(): Promise<void> {
    const { random, world } = this.client;
    const person = this.organisation.someone();
    const body = {
      userId: person.userId,
      agentId: AGENT,
      merchantIds: ['music', 'stall'],
      currency: 'CNY',
      maxPerPaymentMinor: 900,
      budgetMinor: random.pick([1_000, 2_500]),
      period: random.pick(['day', 'month'] as const),
      maxCount: random.pick([2, 8]),
      expiresAt: world.timeline.now + random.pick([HOUR_MS, 90 * DAY_MS, 90 * DAY_MS]),
      description: PRIVATE,
    };
    const key = this.client.freshKey();
    const proposed = await this.client.send('propose mandate', { body }, ({ run, as }) =>
      run(new ProposeMandate({ request: body, idempotencyKey: key }, as('orchestrator'))),
    );
    if (!proposed) return;
    const { id } = proposed.result;
    const { proof, pin } = this.organisation.proof();
    this.mandates.push({ person, id });
    await this.client.send('grant mandate', { id, pin }, ({ run, asUser }) =>
      run(new GrantMandate({ mandateId: id, proof }, asUser(person))),
    );
  }

  async renew(): Promise<void> {
    const mandate = this.mandates.at(-1);
    if (!mandate) return this.grantMandate();
    const merchantId = this.client.random.weighted([
      [8, 'music'],
      [2, 'stall'],
      [1, 'cafe'],
    ]);
    await this.sometimesTwice(() => this.buy(mandate.person, { mandateId: mandate.id, merchantId }));
  }

  async revokeMandate(): Promise<void> {
    const mandate = this.mandates.at(-1);
    if (!mandate) return;
    const { id, person } = mandate;
    await this.client.send('revoke', { userKey: person.userKey, id }, ({ run, asUser }) =>
      run(new EndMandate({ mandateId: id }, asUser(person))),
    );
  }

  async look(): Promise<void> {
    const id = this.client.random.recent(this.seen)?.payment.id;
    if (id) await this.client.send('look', { id }, ({ app, as }) => app.get(PaymentQueries).payment(id, as('finance')));
  }

  async refund(): Promise<void> {
    const { random } = this.client;
    const chosen = random.recent(this.seen.filter(({ payment }) => payment.provider !== undefined));
    if (!chosen) return;
    const { id } = chosen.payment;
    const body = { amountMinor: chosen.payment.amountMinor * random.pick([0.25, 0.5, 1]), reason: PRIVATE };
    const byUser = random.chance(0.25);
    const usualKey = this.client.freshKey();
    await this.sometimesTwice(async () => {
      const key = random.chance(0.5) ? usualKey : this.client.freshKey();
      const made = await this.client.send('refund', { id, key, body }, ({ run, as, asUser }) =>
        run(
          new RequestRefund(
            { ...body, paymentId: id, idempotencyKey: key },
            byUser ? asUser(chosen.person) : as('finance', 'first'),
          ),
        ),
      );
      if (made) await this.review(made.result, ['first', 'second']);
    });
  }

  private async review(refund: RefundView, [reviewer, ...others]: string[]): Promise<void> {
    const { id, status, provider } = refund;
    if (status === 'processing' && provider === 'external') return this.host.payBack(refund);
    if (status !== 'needs_approval' || !reviewer) return;
    const verdict = this.client.random.chance(0.9) ? 'approve' : 'decline';
    const reviewed = await this.client.send('review refund', { id }, ({ run, as }) =>
      run(new ReviewRefund({ refundId: id, verdict }, as('finance', reviewer))),
    );
    await this.review(reviewed ?? refund, others);
  }

  private async propose(attempt: Attempt): Promise<void> {
    const { person, key, body, saidMinor } = attempt;
    this.attempts.push(attempt);
    const send = async (): Promise<void> => {
      const made = await this.client.send('pay', { userKey: person.userKey, key, body, saidMinor }, ({ run, as }) =>
        run(new ProposePayment({ request: body, idempotencyKey: key }, as('orchestrator'))),
      );
      if (made) await this.follow(person, made.result);
    };
    await this.sometimesTwice(send, 0.12);
  }

  private async follow(person: Person, payment: PaymentView): Promise<void> {
    const { random, world } = this.client;
    this.seen.push({ person, payment });
    if (payment.status === 'processing' && payment.provider === 'external') return this.host.checkOut(payment);
    if (payment.approvalUrl === undefined || random.chance(0.1)) return;
    await world.timeline.sleep(random.pick([10, 100, 400, 2_500]));
    await this.sometimesTwice(() => this.answer(person, payment), 0.2);
  }

  private async answer(person: Person, { id, merchantId, amountMinor, currency, tier }: PaymentView): Promise<void> {
    const { client } = this;
    if (client.random.chance(0.12)) {
      const byUser = client.random.chance(0.5);
      await client.send('withdraw', { id }, ({ run, as, asUser }) =>
        run(new WithdrawPayment({ paymentId: id }, byUser ? asUser(person) : as('orchestrator'))),
      );
      return;
    }
    const shown = { merchantId, currency, amountMinor: amountMinor + (client.random.chance(0.05) ? 1 : 0) };
    const { proof, pin } = tier === 'strong' ? this.organisation.proof() : { proof: undefined, pin: undefined };
    const confirmed = await client.send('confirm', { id, pin, shownMinor: shown.amountMinor }, ({ run, asUser }) =>
      run(new ConfirmPayment({ paymentId: id, shown, proof }, asUser(person))),
    );
    if (confirmed) await this.follow(person, confirmed);
  }

  private sometimesTwice(act: () => Promise<void>, share = 0.5): Promise<unknown> {
    return Promise.all(this.client.random.chance(share) ? [act(), act()] : [act()]);
  }
}
