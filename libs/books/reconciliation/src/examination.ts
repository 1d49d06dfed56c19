import { CommandBus } from '@nestjs/cqrs';
import type { Ledger, Origin } from '#core/ledger';
import { sameMoney } from '#core/money';
import { type Payment, RecordLookUp } from '#spending/payments';
import { derivedId } from './accounts.js';
import { type Break, type BreakFacts, type Finding, recordFindings, streamOfBreak } from './domain/breaks.js';
import { type Case, casesOf, entriesOf, type Entry, type Sighting, sightingOf } from './domain/cases.js';
import { disproves, type Evidence, isInRange, isOf, judge, type Judgement } from './domain/judge.js';
import { addTo, type Tally } from './domain/report.js';
import type { RunTerms } from './domain/runs.js';
import type { Dossier, Sources } from './gathering.js';
import { recordOutsideRefund } from './outside-refunds.js';
import { lookUpEntry } from './provider-word.js';

/** Few, because the provider's rate limit is shared with payments. */
const LOOK_UPS_AT_ONCE = 4;
const BREAKS_PER_COMMIT = 50;

export interface Examiner extends Sources {
  readonly log: Ledger;
  readonly commands: CommandBus;
  readonly origin: Origin;
  readonly now: number;
  isDue(entry: Entry): boolean;
}

interface Outcome {
  readonly found: BreakFacts[];
  readonly disproved: string[];
}

/** Judges the payments of a run. Nothing becomes a break until the ledger and the provider have been asked again. */
export class Examination {
  private doubtful: Dossier[] = [];

  constructor(
    private readonly run: RunTerms,
    private readonly examiner: Examiner,
    readonly tally: Tally,
  ) {}

  get doubts(): number {
    return this.doubtful.length;
  }

  /** Counts a payment on which the sides agree, and keeps any other for `settleDoubts`. */
  glance(dossier: Dossier): void {
    const { paymentId, entries, sightings, hasOpenBreak } = dossier;
    const cases = casesOf(entries ?? [], sightings);
    const isOpen = hasOpenBreak || entries?.some(({ standing }) => standing === 'unknown');
    if (!isOpen && !cases.some((one) => isInRange(one, this.run))) return;
    const evidence = this.evidence(paymentId, []);
    const judgements = cases.map((one) => judge(one, evidence));
    const isPlain = (one: Case, index: number): boolean =>
      one.entry !== undefined && judgements[index]?.findings.length === 0 && !this.isUnasked(one);
    if (isOpen || !cases.every(isPlain)) this.doubtful.push(dossier);
    else cases.forEach((one, index) => this.count(one, judgements[index]));
  }

  async settleDoubts(): Promise<void> {
    const dossiers = this.doubtful;
    if (dossiers.length === 0) return;
    this.doubtful = [];
    const ids = dossiers.map(({ paymentId }) => paymentId);
    const { ledger, signal } = this.examiner;
    const [payments, breaks] = [await ledger.byIds(ids), await ledger.breaksOf(ids)];
    const outcome: Outcome = { found: [], disproved: [] };
    const work = async (): Promise<void> => {
      for (let dossier = dossiers.pop(); dossier; dossier = dossiers.pop()) {
        signal.throwIfAborted();
        const { paymentId } = dossier;
        const earlier = breaks.filter(({ facts }) => facts.concerns === paymentId);
        await this.examine(dossier, payments.get(paymentId), earlier, outcome);
      }
    };
    const stop = (error: unknown): never => {
      dossiers.length = 0;
      throw error;
    };
    await Promise.all(Array.from({ length: LOOK_UPS_AT_ONCE }, () => work().catch(stop)));
    await this.record(outcome);
  }

  private async examine(
    dossier: Dossier,
    known: Payment | undefined,
    breaks: Break[],
    outcome: Outcome,
  ): Promise<void> {
    const { paymentId, sightings } = dossier;
    const evidence = this.evidence(paymentId, breaks);
    const open = breaks.filter(({ status }) => status === 'open').map(({ facts }) => facts);
    let payment = known;
    for (const one of casesOf(known ? entriesOf(known) : [], sightings)) {
      if (!payment || !one.entry) continue;
      const isInDoubt = judge(one, evidence).findings.length > 0 || open.some((facts) => isOf(facts, one));
      if (isInDoubt || one.entry.standing === 'unknown' || this.isUnasked(one))
        payment = await this.ask(payment, one.entry, sightings);
    }

    for (const one of casesOf(payment ? entriesOf(payment) : [], sightings)) {
      const judgement = judge(one, evidence);
      this.count(one, judgement);
      const found = judgement.findings.map((finding) => this.factsOf(finding));
      const isAmong = (facts: BreakFacts, others: BreakFacts[]): boolean =>
        others.some(({ breakId }) => breakId === facts.breakId);
      outcome.found.push(...found.filter((facts) => !isAmong(facts, open)));
      for (const facts of open)
        if (!isAmong(facts, found) && disproves(one, facts)) outcome.disproved.push(facts.breakId);
      if (payment) await this.noteOutsideRefund(payment, one);
    }
  }

  /** A provider that cannot list is asked about each item. */
  private isUnasked(one: Case): boolean {
    const { records } = this.examiner;
    return records !== undefined && !records.list && isInRange(one, this.run);
  }

  /** Adds the provider's present word to the sightings, and settles an unknown outcome by it. */
  private async ask(payment: Payment, entry: Entry, sightings: Sighting[]): Promise<Payment> {
    const { records, commands, origin } = this.examiner;
    const record = records && (await lookUpEntry(records, payment, entry));
    if (!record) return payment;
    const now = sightingOf(record, entry.at);
    const index = sightings.findIndex(
      ({ side, subject, ref }) => side === 'provider' && subject === now.subject && ref === now.ref,
    );
    const listed = sightings[index];
    if (listed) sightings[index] = { ...listed, standing: now.standing };
    else sightings.push(now);
    const isSettled = entry.standing === 'unknown' && now.standing !== 'unknown' && sameMoney(record, entry);
    if (!isSettled) return payment;
    const lookedUp = { paymentId: payment.intent.paymentId, refundId: entry.refund, providerRef: entry.ref };
    const { payment: settled, isNews } = await commands.execute(
      new RecordLookUp({ ...lookedUp, outcome: record.outcome }, origin),
    );
    if (isNews) this.tally.settled += 1;
    return settled;
  }

  /** A refund from the provider's dashboard stops being refundable at once. It is booked when its break is resolved. */
  private async noteOutsideRefund(payment: Payment, { entry, reference, sightings }: Case): Promise<void> {
    const seen = sightings.find(({ standing }) => standing === 'unpaid') ?? sightings[0];
    if (entry || reference === undefined || !seen || seen.loose) return;
    const { commands, origin } = this.examiner;
    await recordOutsideRefund(commands, this.run, { paymentId: payment.intent.paymentId, reference, seen }, origin);
  }

  private async record({ found, disproved }: Outcome): Promise<void> {
    const { log, origin } = this.examiner;
    const streams = new Set([...found.map(({ breakId }) => breakId), ...disproved].map(streamOfBreak));
    const recordIn = async (stream: string): Promise<void> => {
      const raising = found.filter(({ breakId }) => streamOfBreak(breakId) === stream);
      const clearing = disproved.filter((breakId) => streamOfBreak(breakId) === stream);
      while (raising.length + clearing.length > 0) {
        const some = { found: raising.splice(0, BREAKS_PER_COMMIT), disproved: clearing.splice(0, BREAKS_PER_COMMIT) };
        await log.transact({ stream, decider: recordFindings, input: { runId: this.run.runId, ...some }, origin });
      }
    };
    await Promise.all([...streams].map(recordIn));
  }

  private evidence(paymentId: string, breaks: readonly Break[]): Evidence {
    const { now, records } = this.examiner;
    const isDue = (entry: Entry): boolean => this.examiner.isDue(entry);
    return { paymentId, range: this.run, now, hasApi: records !== undefined, isDue, breaks };
  }

  private factsOf(finding: Finding): BreakFacts {
    const { provider, account, sandbox } = this.run;
    const { kind, subject, concerns, refund, reference } = finding;
    const breakId = derivedId('brk', provider, account, kind, subject, concerns, refund, reference);
    return { breakId, provider, account, sandbox, ...finding };
  }

  private count({ subject, entry }: Case, judgement: Judgement | undefined): void {
    if (judgement?.state && entry) addTo(this.tally[judgement.state], subject, entry);
    for (const { kind } of judgement?.findings ?? []) this.tally.breaks[kind] = (this.tally.breaks[kind] ?? 0) + 1;
  }
}
