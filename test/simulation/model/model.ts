import { createHash } from 'node:crypto';
import type { Exchange } from '../workload/client.js';
import { Account, type Payment, type Refund } from './account.js';
import { type Check, type Entry, type Event, History, type Merchant, type Policy } from './records.js';
import { checkAuthorization, checkRejection } from './rules.js';

/** What the raw log says has happened, checked as it is read. */
export class Model {
  readonly accounts = new Map<string, Account>();
  private readonly heads = new Map<string, Entry>();
  /** By name, every version of each policy, merchant and agent's switch. */
  private readonly configuration = new Map<string, History<unknown>>();
  private readonly requests: Map<string, Exchange>;

  constructor(
    exchanges: readonly Exchange[],
    private readonly check: Check,
  ) {
    this.requests = new Map(exchanges.map((exchange) => [exchange.traceId, exchange]));
  }

  get payments(): Payment[] {
    return [...this.accounts.values()].flatMap(({ payments }) => [...payments.values()]);
  }

  get refunds(): Refund[] {
    return [...this.accounts.values()].flatMap(({ refunds }) => [...refunds.values()]);
  }

  read(entry: Entry): void {
    this.checkCommit(entry);
    for (const event of entry.events) {
      if ('amountMinor' in event)
        this.check(
          Number.isSafeInteger(event.amountMinor) && event.amountMinor > 0 && /^[A-Z]{3}$/.test(event.currency),
          'money is whole minor units',
        );
      if (!entry.stream.startsWith('user-')) {
        this.configure(event, entry);
        continue;
      }
      const userKey = entry.stream.slice('user-'.length);
      const account = this.accounts.get(userKey) ?? new Account(this.check);
      this.accounts.set(userKey, account);
      this.checkEvent(account, event, entry);
      account.apply(event, entry);
      if (event.type === 'RefundRequested') this.checkApprovals(account, event, entry);
    }
  }

  private checkCommit(entry: Entry): void {
    const { format, stream, revision, eventCount, previousHash, body, events } = entry;
    const head = this.heads.get(stream);
    const hash = createHash('sha256')
      .update(`countersign/${format} ${stream} ${revision} ${eventCount} ${previousHash}\n`)
      .update(body)
      .digest('hex');
    const follows =
      previousHash === (head?.hash ?? '0'.repeat(64)) && revision === (head ? head.revision + head.eventCount : 0);
    this.check(follows && hash === entry.hash && eventCount === events.length, 'the stored bytes form a hash chain');
    this.check(entry.at >= (head?.at ?? 0), 'time never runs backwards in a stream');
    this.check(entry.command && entry.actor.length > 0 && entry.traceId, 'a commit says who asked for what');
    this.heads.set(stream, entry);
  }

  private configure(event: Event, { position }: Entry): void {
    const save = (name: string, value: (before: unknown) => unknown): void => {
      const history = this.configuration.get(name) ?? new History();
      this.configuration.set(name, history);
      history.set(position, value(history.now));
    };
    if (event.type === 'PolicyPublished') save(`policy ${event.kind}`, () => event.document);
    if (event.type === 'MerchantSaved') save(`merchant ${event.merchant.id}`, () => event.merchant);
    if (event.type === 'AgentSaved') save(`agent ${event.agent.id}`, (enabled) => enabled ?? true);
    if (event.type === 'AgentEnabled' || event.type === 'AgentDisabled')
      save(`agent ${event.agentId}`, () => event.type === 'AgentEnabled');
  }

  /** The version that a commit names, which must not have been replaced five seconds before its request. */
  private configured(name: string, version: number | undefined, { traceId }: Entry): unknown {
    const changes = this.configuration.get(name)?.changes ?? [];
    const replacedAt = changes[version ?? 0]?.position ?? Infinity;
    this.check(replacedAt > this.requests.get(traceId)!.longBefore, 'stale configuration decides nothing', name);
    return changes[(version ?? 0) - 1]?.value;
  }

  private checkEvent(account: Account, event: Event, entry: Entry): void {
    const { check } = this;
    const request = this.requests.get(entry.traceId);
    const payment = account.payments.get(event.paymentId);
    const loosens =
      event.type === 'OwnLimitsSet' && event.limits.dailyMinor! > (account.ownLimits.dailyMinor ?? Infinity);
    if (loosens || event.type === 'UserUnfrozen' || event.type === 'MandateGranted')
      check(request?.pin === 'right', 'a strong step has its factor', event.type);
    if (!payment) return;
    if (event.type === 'ConfirmationExpired')
      check(entry.at >= payment.expiresAt!, 'nothing expires early', payment.id);
    if (event.type === 'AuthorizationRedeemed') {
      const isGood = !payment.redeemed && entry.at < payment.authorized!.redeemBy && !account.frozen.now;
      check(isGood, 'an authorization is redeemed once, in time and unfrozen', payment.id);
    }
    if (event.type === 'Executed' && payment.status.now === 'failed')
      check(
        entry.events.some(({ code }) => code === 'late_success'),
        'late news is alerted',
        payment.id,
      );
    if (event.type !== 'PaymentAuthorized' && event.type !== 'PaymentRejected') return;

    const { facts } = entry.input;
    const policy = this.configured('policy payments', facts.policy, entry) as Policy;
    const merchant = this.configured(`merchant ${payment.intent.merchantId}`, facts.merchant?.version, entry) as
      Merchant | undefined;
    const agentEnabled = this.configured(`agent ${payment.intent.agentId}`, facts.agent?.version, entry) === true;
    const decision = { account, payment, event, entry, request, policy, merchant, agentEnabled };
    (event.type === 'PaymentAuthorized' ? checkAuthorization : checkRejection)(decision, check);
  }

  private checkApprovals(account: Account, { refundId, currency }: Event, entry: Entry): void {
    const { payment, approvers } = account.refunds.get(refundId)!;
    const policy = this.configured('policy payments', entry.input.policy, entry) as Policy;
    const isLarge =
      account.refundedOf(payment, 'processing', 'refunded') > policy.currencies[currency]!.refundApprovalAboveMinor!;
    this.check(approvers.size >= (isLarge ? 2 : 1), 'a refund has its approvals', refundId);
  }
}
