import { CommandBus } from '@nestjs/cqrs';
import type { Ledger, Origin } from '#core/ledger';
import { sameMoney } from '#core/money';
import { type Payment, RecordLookUp } from '#spending/payments';
import { lookUpItem } from '../accounts.js';
import { type Break, type BreakFacts, type Finding, recordFindings, streamOfBreak } from '../domain/breaks.js';
import { addTo, type RunCounts } from '../domain/counts.js';
import { disproves, type Evidence, isInRange, isOf, judge, type Judgement } from '../domain/judge.js';
import {
  type Comparison,
  comparisonsOf,
  type LedgerItem,
  ledgerItemsOf,
  type Observation,
  observationOf,
} from '../domain/matching.js';
import type { RunTerms } from '../domain/runs.js';
import { derivedId } from '../ids.js';
import { recordOutsideRefund } from '../outside-refunds.js';
import type { PaymentSides, Sources } from '../run/collector.js';

/** Few look-ups run at once, because the provider's rate limit is shared with payments. */
const LOOK_UPS_AT_ONCE = 4;
const BREAKS_PER_COMMIT = 50;

interface MatcherSources extends Sources {
  readonly ledger: Ledger;
  readonly commands: CommandBus;
  readonly origin: Origin;
  readonly now: number;
  isDue(item: LedgerItem): boolean;
}

interface BreakChanges {
  readonly found: BreakFacts[];
  readonly disproved: string[];
}

/** Compares each payment's sides. A mismatch becomes a break only after the ledger and provider are asked again. */
export class Matcher {
  private mismatched: PaymentSides[] = [];

  constructor(
    private readonly run: RunTerms,
    private readonly sources: MatcherSources,
    readonly counts: RunCounts,
  ) {}

  get mismatchCount(): number {
    return this.mismatched.length;
  }

  /** Counts a payment on which the sides agree, and keeps any other for `recheck`. */
  compare(sides: PaymentSides): void {
    const { paymentId, ledgerItems: items, observations, hasOpenBreak } = sides;
    const comparisons = comparisonsOf(items ?? [], observations);
    const isOpen = hasOpenBreak || items?.some(({ standing }) => standing === 'unknown');
    if (!isOpen && !comparisons.some((one) => isInRange(one, this.run))) return;
    const evidence = this.evidence(paymentId, []);
    const judgements = comparisons.map((one) => judge(one, evidence));
    const agrees = (one: Comparison, index: number): boolean =>
      one.item !== undefined && judgements[index]?.findings.length === 0 && !this.needsLookUp(one);
    if (isOpen || !comparisons.every(agrees)) this.mismatched.push(sides);
    else comparisons.forEach((one, index) => this.count(one, judgements[index]));
  }

  async recheck(): Promise<void> {
    const waiting = this.mismatched;
    if (waiting.length === 0) return;
    this.mismatched = [];
    const ids = waiting.map(({ paymentId }) => paymentId);
    const { signal } = this.sources;
    const payments = await this.sources.payments.byIds(this.run, ids);
    const breaks = await this.sources.breaks.ofPayments(this.run, ids);
    const changes: BreakChanges = { found: [], disproved: [] };
    const work = async (): Promise<void> => {
      for (let sides = waiting.pop(); sides; sides = waiting.pop()) {
        signal.throwIfAborted();
        const { paymentId } = sides;
        const earlier = breaks.filter(({ facts }) => facts.concerns === paymentId);
        await this.recheckPayment(sides, payments.get(paymentId), earlier, changes);
      }
    };
    const stop = (error: unknown): never => {
      waiting.length = 0;
      throw error;
    };
    await Promise.all(Array.from({ length: LOOK_UPS_AT_ONCE }, () => work().catch(stop)));
    await this.record(changes);
  }

  private async recheckPayment(
    sides: PaymentSides,
    known: Payment | undefined,
    breaks: Break[],
    changes: BreakChanges,
  ): Promise<void> {
    const { paymentId, observations } = sides;
    const evidence = this.evidence(paymentId, breaks);
    const open = breaks.filter(({ status }) => status === 'open').map(({ facts }) => facts);
    let payment = known;
    for (const one of comparisonsOf(known ? ledgerItemsOf(known) : [], observations)) {
      if (!payment || !one.item) continue;
      const isInDoubt = judge(one, evidence).findings.length > 0 || open.some((facts) => isOf(facts, one));
      if (isInDoubt || one.item.standing === 'unknown' || this.needsLookUp(one))
        payment = await this.lookUp(payment, one.item, observations);
    }

    for (const one of comparisonsOf(payment ? ledgerItemsOf(payment) : [], observations)) {
      const judgement = judge(one, evidence);
      this.count(one, judgement);
      const found = judgement.findings.map((finding) => this.factsOf(finding));
      const isAmong = (facts: BreakFacts, others: BreakFacts[]): boolean =>
        others.some(({ breakId }) => breakId === facts.breakId);
      changes.found.push(...found.filter((facts) => !isAmong(facts, open)));
      for (const facts of open)
        if (!isAmong(facts, found) && disproves(one, facts)) changes.disproved.push(facts.breakId);
      if (payment) await this.noteOutsideRefund(payment, one);
    }
  }

  /** A provider that cannot list is asked about each item. */
  private needsLookUp(one: Comparison): boolean {
    const { records } = this.sources;
    return records !== undefined && !records.list && isInRange(one, this.run);
  }

  /** Adds the provider's current record to the observations, and settles an unknown outcome with it. */
  private async lookUp(payment: Payment, item: LedgerItem, observations: Observation[]): Promise<Payment> {
    const { records, commands, origin } = this.sources;
    const record = records && (await lookUpItem(records, payment, item));
    if (!record) return payment;
    const now = observationOf(record, item.at);
    const index = observations.findIndex(
      ({ side, subject, ref }) => side === 'provider' && subject === now.subject && ref === now.ref,
    );
    const listed = observations[index];
    if (listed) observations[index] = { ...listed, standing: now.standing };
    else observations.push(now);
    const isSettled = item.standing === 'unknown' && now.standing !== 'unknown' && sameMoney(record, item);
    if (!isSettled) return payment;
    const lookedUp = { paymentId: payment.intent.paymentId, refundId: item.refund, providerRef: item.ref };
    const { payment: settled, isNews } = await commands.execute(
      new RecordLookUp({ ...lookedUp, outcome: record.outcome }, origin),
    );
    if (isNews) this.counts.settled += 1;
    return settled;
  }

  /** A refund from the provider's dashboard stops being refundable at once. It is booked when its break is resolved. */
  private async noteOutsideRefund(payment: Payment, { item, reference, observations }: Comparison): Promise<void> {
    const seen = observations.find(({ standing }) => standing === 'unpaid') ?? observations[0];
    if (item || reference === undefined || !seen || seen.loose) return;
    const { commands, origin } = this.sources;
    await recordOutsideRefund(commands, this.run, { paymentId: payment.intent.paymentId, reference, seen }, origin);
  }

  private async record({ found, disproved }: BreakChanges): Promise<void> {
    const { ledger, origin } = this.sources;
    const streams = new Set([...found.map(({ breakId }) => breakId), ...disproved].map(streamOfBreak));
    const recordIn = async (stream: string): Promise<void> => {
      const raising = found.filter(({ breakId }) => streamOfBreak(breakId) === stream);
      const clearing = disproved.filter((breakId) => streamOfBreak(breakId) === stream);
      while (raising.length + clearing.length > 0) {
        const some = { found: raising.splice(0, BREAKS_PER_COMMIT), disproved: clearing.splice(0, BREAKS_PER_COMMIT) };
        await ledger.transact({ stream, decider: recordFindings, input: { runId: this.run.runId, ...some }, origin });
      }
    };
    await Promise.all([...streams].map(recordIn));
  }

  private evidence(paymentId: string, breaks: readonly Break[]): Evidence {
    const { now, records } = this.sources;
    const isDue = (item: LedgerItem): boolean => this.sources.isDue(item);
    return { paymentId, range: this.run, now, hasApi: records !== undefined, isDue, breaks };
  }

  private factsOf(finding: Finding): BreakFacts {
    const { provider, account, sandbox } = this.run;
    const { kind, subject, concerns, refund, reference } = finding;
    const breakId = derivedId('brk', provider, account, kind, subject, concerns, refund, reference);
    return { breakId, provider, account, sandbox, ...finding };
  }

  private count({ subject, item }: Comparison, judgement: Judgement | undefined): void {
    if (judgement?.state && item) addTo(this.counts[judgement.state], subject, item);
    for (const { kind } of judgement?.findings ?? []) this.counts.breaks[kind] = (this.counts.breaks[kind] ?? 0) + 1;
  }
}
