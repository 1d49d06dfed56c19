import { createHash } from 'node:crypto';
import type { Exchange } from '../workload/client.js';
import { Account, type Payment, type Refund } from './account.js';
import { checkErasureEvent } from './erasure.js';
import { type Check, type Entry, type Event, History, type Merchant, type Policy } from './records.js';
import { type Loss, Restores } from './restores.js';
import { checkAuthorization, checkRejection } from './rules.js';

type Configured = (name: string, version: number | undefined) => unknown;

/** What the raw log says has happened, checked as it is read. */
export class Model {
  readonly accounts = new Map<string, Account>();
  readonly restores: Restores;
  /** The positions of the decisions that went by a version of the policy which only the lost log has. */
  readonly underLostPolicy = new Set<number>();
  private readonly heads = new Map<string, Entry>();
  /** By name, every version of each policy, merchant and agent's switch. */
  private readonly configuration = new Map<string, History<unknown>>();
  private readonly requests: Map<string, Exchange>;

  constructor(
    exchanges: readonly Exchange[],
    private readonly check: Check,
    loss?: Loss,
    private readonly lost?: Model,
  ) {
    this.restores = new Restores(loss, check);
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
    this.notePolicy(entry);
    for (const event of entry.events) {
      if ('amountMinor' in event)
        this.check(
          Number.isSafeInteger(event.amountMinor) && event.amountMinor > 0 && /^[A-Z]{3}$/.test(event.currency),
          'money is whole minor units',
        );
      if (!entry.stream.startsWith('user-')) {
        this.configure(event, entry);
        this.restores.apply(event, entry);
        continue;
      }
      const userKey = entry.stream.slice('user-'.length);
      const account = this.accounts.get(userKey) ?? new Account(this.check);
      this.accounts.set(userKey, account);
      this.checkEvent(account, event, entry);
      account.apply(event, entry);
      if (event.type === 'RefundRequested' && entry.command !== 'RecoverRefund')
        this.checkApprovals(account, event, entry);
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
    const isCorrection = events[0]?.type === 'ClockCorrected';
    this.check(entry.at >= (head?.at ?? 0) || isCorrection, 'time goes back in a stream only by a correction');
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

  /**
   * Checks a decision under the versions of the configuration that it names, none of which may have been replaced five
   * seconds before its request. An instance that has yet to hear of a loss may still hold those of the lost log.
   */
  private underConfiguration(entry: Entry, judge: (configured: Configured, check: Check) => void): void {
    const request = this.requests.get(entry.traceId)!;
    const faultsUnder = ({ configuration }: Model): [rule: string, detail?: string][] => {
      const faults: [string, string?][] = [];
      const check: Check = (holds, ...fault) => holds || faults.push(fault);
      const configured: Configured = (name, version = 0) => {
        const changes = configuration.get(name)?.changes ?? [];
        check(
          (changes[version]?.position ?? Infinity) > request.longBefore,
          'stale configuration decides nothing',
          name,
        );
        check(version <= changes.length, 'a decision names configuration that the log holds', name);
        return changes[version - 1]?.value;
      };
      judge(configured, check);
      return faults;
    };
    const faults = faultsUnder(this);
    const lost = this.restores.isUnaware(entry, request) ? this.lost : undefined;
    if (faults.length > 0 && (!lost || faultsUnder(lost).length > 0))
      for (const fault of faults) this.check(false, ...fault);
  }

  private checkEvent(account: Account, event: Event, entry: Entry): void {
    const { check } = this;
    const request = this.requests.get(entry.traceId);
    const payment = account.payments.get(event.paymentId);
    const isVoid = (position: number): boolean => this.restores.voids(position, request);
    if (event.type === 'PaymentAuthorized' || event.type === 'DataAccessed') this.restores.checkRunning(request);
    checkErasureEvent(account, event, request, check);
    account.consent.apply(event, entry, request, isVoid);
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

    const facts = entry.input.facts!;
    this.underConfiguration(entry, (configured, checkHere) => {
      const policy = configured('policy payments', facts.policy) as Policy | undefined;
      const merchant = configured(`merchant ${payment.intent.merchantId}`, facts.merchant?.version) as
        Merchant | undefined;
      const agentEnabled = configured(`agent ${payment.intent.agentId}`, facts.agent?.version) === true;
      if (!policy) return;
      const decision = { account, payment, event, entry, request, policy, merchant, agentEnabled, isVoid };
      (event.type === 'PaymentAuthorized' ? checkAuthorization : checkRejection)(decision, checkHere);
    });
  }

  private checkApprovals(account: Account, { refundId, currency }: Event, entry: Entry): void {
    const { payment, approvers } = account.refunds.get(refundId)!;
    this.underConfiguration(entry, (configured, check) => {
      const policy = configured('policy payments', entry.input.policy) as Policy | undefined;
      const aboveMinor = policy?.currencies[currency]?.refundApprovalAboveMinor ?? 0;
      const isLarge = account.refundedOf(payment, 'processing', 'refunded') > aboveMinor;
      check(approvers.size >= (isLarge ? 2 : 1), 'a refund has its approvals', refundId);
    });
  }

  private notePolicy(entry: Entry): void {
    const version = entry.input.facts?.policy ?? entry.input.policy;
    const published = this.lost?.configuration.get('policy payments')?.changes[version - 1];
    if (
      published &&
      this.restores.isUnaware(entry, this.requests.get(entry.traceId)) &&
      this.restores.hasLost(published.position)
    )
      this.underLostPolicy.add(entry.position);
  }
}
