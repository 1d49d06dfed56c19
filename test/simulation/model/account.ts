import { Consent } from './consent.js';
import { type Check, type Entry, type Event, History, type Terms, total, type Window, MINUTE } from './records.js';
import { localPeriod, Windows } from './windows.js';

export interface Payment {
  readonly id: string;
  readonly intent: Event;
  readonly amountMinor: number;
  readonly traceId: string;
  readonly status: History<string>;
  readonly refundedMinor: History<number>;
  expiresAt?: number;
  askedAt?: number;
  /** When it was authorized, for the rules about the last few minutes. A correction of the clock moves or ends that. */
  recentAt?: number;
  authorized?: Event & { readonly at: number; readonly position: number };
  redeemed?: boolean;
  unknown?: boolean;
  /** It was paid after it had been given up on. */
  late?: boolean;
  /** Its key was sent again for another amount just after a failover, and recovery has alerted finance to the lost charge. */
  chargedOtherAmount?: boolean;
  /** Recovery has written a lost refund back. One that was asked for without knowing of it may be too much, and must fail. */
  hasRecoveredRefund?: boolean;
}

export interface Refund {
  readonly id: string;
  readonly payment: Payment;
  readonly amountMinor: number;
  readonly status: History<string>;
  readonly approvers: Set<string>;
  releasedAt?: number;
}

export interface Mandate extends Terms {
  readonly status: History<string>;
  readonly windows: Windows;
}

type Steps = Partial<Record<string, [from: (string | undefined)[], to: string]>>;

/** For each event, the statuses that it may follow and the one that it leads to. */
const PAYMENT_STEPS: Steps = {
  IntentRecorded: [[undefined], 'proposed'],
  ConfirmationRequested: [['proposed'], 'needs_confirmation'],
  PaymentConfirmed: [['needs_confirmation', 'proposed'], 'confirmed'],
  PaymentRejected: [['proposed', 'confirmed'], 'rejected'],
  PaymentAuthorized: [['proposed', 'confirmed'], 'processing'],
  PaymentRecovered: [
    ['proposed', 'needs_confirmation', 'rejected', 'declined', 'expired', 'cancelled', 'failed'],
    'processing',
  ],
  PaymentDeclined: [['needs_confirmation'], 'declined'],
  ConfirmationExpired: [['needs_confirmation'], 'expired'],
  PaymentCancelled: [['needs_confirmation', 'processing'], 'cancelled'],
  ChargePrepared: [['processing'], 'processing'],
  AuthorizationRedeemed: [['processing'], 'processing'],
  ExecutionUnknown: [['processing'], 'processing'],
  ExecutionFailed: [['processing'], 'failed'],
  Executed: [['processing', 'failed'], 'executed'],
};

const REFUND_STEPS: Steps = {
  RefundProposed: [[undefined], 'needs_approval'],
  RefundApproved: [['needs_approval'], 'needs_approval'],
  RefundDeclined: [['needs_approval'], 'declined'],
  RefundRequested: [[undefined, 'needs_approval'], 'processing'],
  RefundUnknown: [['processing'], 'processing'],
  Refunded: [['processing'], 'refunded'],
  RefundFailed: [['processing', 'refunded'], 'failed'],
};

export function isIn({ status }: { status: History<string> }, ...statuses: string[]): boolean {
  return statuses.includes(status.now ?? '');
}

/** One user, as plain lists. Totals are never kept: they are added up afresh whenever a rule needs one. */
export class Account {
  readonly payments = new Map<string, Payment>();
  readonly refunds = new Map<string, Refund>();
  readonly quotes = new Map<string | undefined, Event & { readonly at: number }>();
  readonly mandates = new Map<string | undefined, Mandate>();
  readonly choices = new Map<string, string>();
  readonly frozen = new History<boolean>();
  readonly days = new Windows('day');
  readonly months = new Windows('month');
  profile: Event['profile'] = { timeZone: 'UTC', currencies: [], paymentsEnabled: false };
  ownLimits: Event['limits'] = {};
  source = 'direct default';

  readonly consent: Consent;
  readonly holds = new Set<string>();
  isSaved = false;
  /** An erasure has been asked for. */
  isLeaving = false;
  isErased = false;
  /** The position at which the ledger said that the key was destroyed. */
  shreddedAt: number | undefined;
  /** The position of the last payment that the user confirmed. */
  confirmedAt = 0;

  constructor(private readonly check: Check) {
    this.consent = new Consent(check);
  }

  /** The payments whose money is, or may be, gone. */
  get spent(): Payment[] {
    return [...this.payments.values()].filter((payment) => isIn(payment, 'processing', 'executed', 'refunded'));
  }

  refundedOf(payment: Payment, ...statuses: string[]): number {
    return total(
      [...this.refunds.values()].filter((refund) => refund.payment === payment && isIn(refund, ...statuses)),
    );
  }

  apply(event: Event, entry: Entry): void {
    const { type, mandateId } = event;
    if (PAYMENT_STEPS[type]) this.applyToPayment(event, entry);
    else if (REFUND_STEPS[type]) this.applyToRefund(event, entry);
    else if (event.code === 'charged_other_amount') this.payments.get(event.paymentId)!.chargedOtherAmount = true;
    else if (type === 'UserSaved') [this.profile, this.isSaved] = [event.profile, true];
    else if (type === 'ErasureRequested') this.isLeaving = true;
    else if (type === 'UserErased') this.isErased = true;
    else if (type === 'ErasureCompleted') this.shreddedAt = entry.position;
    else if (type === 'LegalHoldPlaced') this.holds.add(event.holdId);
    else if (type === 'LegalHoldReleased') this.holds.delete(event.holdId);
    else if (type === 'ClockCorrected') this.goBack(entry.at);
    else if (type === 'UserFrozen' || type === 'UserUnfrozen') this.frozen.set(entry.position, type === 'UserFrozen');
    else if (type === 'OwnLimitsSet') this.ownLimits = event.limits;
    else if (type === 'MerchantChosen') this.choices.set(event.merchantId, event.choice);
    else if (type === 'PaymentMethodAttached') this.source = `${event.route.provider} ${event.route.method}`;
    else if (type === 'QuoteRegistered') this.quotes.set(event.quoteId, { ...event, at: entry.at });
    else if (type === 'MandateProposed')
      this.mandates.set(mandateId, { ...event.terms, status: new History(), windows: new Windows(event.terms.period) });
    if (type.startsWith('Mandate')) this.mandates.get(mandateId)?.status.set(entry.position, type);
  }

  /** What was offered while the clock ran ahead ends. What came before has been seen to grow old. */
  private goBack(now: number): void {
    for (const { windows } of [{ windows: this.days }, { windows: this.months }, ...this.mandates.values()])
      windows.goBack(now);
    for (const [id, quote] of this.quotes) if (quote.at > now) this.quotes.set(id, { ...quote, expiresAt: now });
    for (const payment of this.payments.values()) {
      if (payment.askedAt! > now) payment.expiresAt &&= now;
      payment.recentAt = payment.recentAt! > now + MINUTE ? now : undefined;
    }
  }

  private applyToPayment(event: Event, { position, at, traceId }: Entry): void {
    const { type, paymentId: id, amountMinor } = event;
    const payment: Payment = this.payments.get(id) ?? {
      id,
      intent: event,
      amountMinor,
      traceId,
      status: new History(),
      refundedMinor: new History(),
    };
    this.payments.set(id, payment);
    const enter = (windows: Windows | undefined, window: Window): void =>
      windows?.enter(window, at, this.profile.timeZone, this.check);

    if (type === 'IntentRecorded') payment.refundedMinor.set(position, 0);
    if (type === 'PaymentConfirmed') this.confirmedAt = position;
    if (type === 'ConfirmationRequested' || type === 'PaymentRejected') payment.askedAt = at;
    if (type === 'ConfirmationRequested' || type === 'PaymentAuthorized') enter(this.days, event.day);
    if (type === 'ConfirmationRequested') payment.expiresAt = event.expiresAt;
    if (type === 'PaymentRejected') payment.expiresAt = event.offerUntil ?? payment.expiresAt;
    if (type === 'AuthorizationRedeemed') payment.redeemed = true;
    if (type === 'ExecutionUnknown') payment.unknown = true;
    if (type === 'Executed') payment.late = isIn(payment, 'failed', 'cancelled');
    if (type === 'PaymentAuthorized') {
      enter(this.months, event.month);
      enter(this.mandates.get(event.mandateId)?.windows, event.mandatePeriod!);
      payment.authorized = { ...event, at, position };
      payment.recentAt = at;
    }
    if (type === 'PaymentRecovered') {
      for (const [unit, windows] of [
        ['day', this.days],
        ['month', this.months],
      ] as const) {
        const [charged, now] = [event.chargedAt, at].map((time) => localPeriod(time, this.profile.timeZone, unit));
        if (at < event[unit].endsAt) enter(windows, event[unit]);
        else this.check(charged !== now, 'a recovered charge counts against the limits', id);
      }
      payment.authorized = { ...event, at, position };
    }
    this.step(PAYMENT_STEPS, payment, event, position);
    if (event.cause === 'authorization_not_redeemed') payment.status.set(position, 'expired');
  }

  private applyToRefund(event: Event, { position, command, actor: [caller] }: Entry): void {
    const { type, refundId: id, amountMinor } = event;
    const payment = this.payments.get(event.paymentId)!;
    const refund: Refund = this.refunds.get(id) ?? {
      id,
      payment,
      amountMinor,
      status: new History(),
      approvers: new Set(),
    };
    this.refunds.set(id, refund);
    if (caller?.role === 'finance') refund.approvers.add(caller.id);
    if (type === 'RefundRequested') refund.releasedAt = position;
    this.check(isIn(payment, 'executed', 'refunded'), 'only what was paid is refunded', id);
    this.step(REFUND_STEPS, refund, event, position);
    payment.hasRecoveredRefund ||= command === 'RecoverRefund';
    const counted =
      payment.hasRecoveredRefund && (command === 'RecoverRefund' || type !== 'RefundRequested')
        ? ['refunded']
        : ['processing', 'refunded'];
    this.check(this.refundedOf(payment, ...counted) <= payment.amountMinor, 'refunds stay within the payment', id);
    const refundedMinor = this.refundedOf(payment, 'refunded');
    payment.refundedMinor.set(position, refundedMinor);
    payment.status.set(position, refundedMinor === payment.amountMinor ? 'refunded' : 'executed');
  }

  private step(steps: Steps, { id, status }: Payment | Refund, { type }: Event, position: number): void {
    const [from, to] = steps[type]!;
    this.check(
      from.includes(status.now),
      'the lifecycle is followed',
      `${type} of ${id}, which is ${String(status.now)}`,
    );
    status.set(position, to);
  }
}
