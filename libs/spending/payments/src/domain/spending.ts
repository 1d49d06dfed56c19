import { profileOf } from '#context/directory';
import { type ClockCorrected, type Immutable, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import type { Money } from '#core/money';
import { MINUTE_MS } from '#core/time';
import type { LostChargeFound, PaymentAuthorized, PaymentEvent, PaymentRecovered } from './events.js';
import { takeUnsettled, type Unsettled } from './unsettled.js';
import { enterWindow, returnToWindow, useEnding, usesAt, type Window, windowAt, type WindowUse } from './windows.js';

/** By currency. Every cached user holds six of these, and a Map takes four times the room. */
export type Amounts = Partial<Record<string, number>>;

export interface Usage extends WindowUse {
  /** Proposals that were authorized at once, or put to the user. */
  admitted: number;
  authorized: number;
  spentMinor: Amounts;
  /** The part of it that went through on the automatic allowance. */
  autoMinor: Amounts;
}

interface Hold extends Money {
  readonly automatic: boolean;
  readonly dayEndsAt: number;
  readonly monthEndsAt: number;
}

interface Spending {
  minute: Usage;
  day: Usage;
  month: Usage;
  others: { day: Usage[]; month: Usage[] };
  /** What each open payment gives back to the limits if it fails. */
  unsettled: Unsettled<Hold>;
  paidMerchants: Set<string>;
  lastConfirmedAt?: number;
}

function unused(endsAt: number, window?: Window): Usage {
  return { endsAt, window, admitted: 0, authorized: 0, spentMinor: {}, autoMinor: {} };
}

function opened(window: Window): Usage {
  return unused(window.endsAt, window);
}

const NOTHING_USED: Immutable<Usage> = unused(0);

export const spendingSlice: Slice<Spending, PaymentEvent | LostChargeFound | ClockCorrected> = {
  name: 'spending',
  version: 5,
  streams: USER_STREAMS,
  initial: () => ({
    minute: unused(0),
    day: unused(0),
    month: unused(0),
    others: { day: [], month: [] },
    unsettled: [],
    paidMerchants: new Set(),
  }),
  evolve(spending, event, at) {
    switch (event.type) {
      case 'ConfirmationRequested':
        for (const usage of enter(spending, event.day, at)) usage.admitted++;
        break;
      case 'PaymentAuthorized':
        authorize(spending, event, at);
        break;
      case 'PaymentConfirmed':
        spending.lastConfirmedAt = at;
        break;
      case 'LostChargeFound':
        countLost(spending, event);
        break;
      case 'PaymentRecovered':
        countRecovered(spending, event, at);
        break;
      case 'ClockCorrected':
        correctClock(spending, at);
        break;
      case 'Executed':
        spending.paidMerchants.add(event.merchantId);
        if (!takeUnsettled(spending.unsettled, event.paymentId)) {
          // This is a late success. The hold was released when the charge failed, and with it went the record of
          // whether the user was asked. So the payment also uses up the automatic allowance.
          const automatic = event.mandateId === undefined;
          const { day, month } = spending;
          spend(spending, { ...event, automatic, dayEndsAt: day.endsAt, monthEndsAt: month.endsAt }, 1);
        }
        break;
      case 'ExecutionFailed':
      case 'PaymentCancelled': {
        const hold = takeUnsettled(spending.unsettled, event.paymentId);
        if (hold) spend(spending, hold, -1);
        break;
      }
      default:
    }
  },
};

function open(spending: Spending, unit: 'day' | 'month', window: Window): void {
  spending[unit] = enterWindow(spending[unit], spending.others[unit], window, opened);
}

function correctClock(spending: Spending, at: number): void {
  spending.minute.endsAt = Math.min(spending.minute.endsAt, at + MINUTE_MS);
  for (const unit of ['day', 'month'] as const)
    spending[unit] = returnToWindow(spending[unit], spending.others[unit], at, unit, opened);
  // A confirmation dated in the future would pass for one that was given after a later restore.
  if ((spending.lastConfirmedAt ?? 0) > at) spending.lastConfirmedAt = undefined;
}

/** Opens the minute and the day where they have ended, and returns both. */
function enter(spending: Spending, day: Window, at: number): Usage[] {
  if (spending.minute.endsAt <= at) spending.minute = unused(at + MINUTE_MS);
  open(spending, 'day', day);
  return [spending.minute, spending.day];
}

function authorize(
  spending: Spending,
  { paymentId, amountMinor, currency, tier, mandateId, day, month }: PaymentAuthorized,
  at: number,
): void {
  for (const usage of enter(spending, day, at)) {
    usage.authorized++;
    if (tier === 'auto') usage.admitted++;
  }
  open(spending, 'month', month);
  const hold = {
    paymentId,
    amountMinor,
    currency,
    automatic: tier === 'auto' && mandateId === undefined,
    dayEndsAt: day.endsAt,
    monthEndsAt: month.endsAt,
  };
  spending.unsettled.push(hold);
  spend(spending, hold, 1);
}

/** Nothing says whether the user confirmed a lost charge, so it also uses up the automatic allowance. */
function countLost(
  spending: Spending,
  { amountMinor, currency, day, month }: Pick<LostChargeFound, keyof Money | 'day' | 'month'>,
): Hold {
  if (day) open(spending, 'day', day);
  if (month) open(spending, 'month', month);
  const ends = { dayEndsAt: day?.endsAt ?? -1, monthEndsAt: month?.endsAt ?? -1 };
  const hold = { amountMinor, currency, automatic: true, ...ends };
  spend(spending, hold, 1);
  return hold;
}

/** A window that has ended is left alone, since entering it would forget the one that is open. */
function countRecovered(spending: Spending, event: PaymentRecovered, at: number): void {
  const { paymentId, amountMinor, currency, counted } = event;
  const [day, month] = [event.day, event.month].map((window) => (at < window.endsAt && !counted ? window : undefined));
  spending.unsettled.push({ paymentId, ...countLost(spending, { amountMinor, currency, day, month }) });
  if (day) spending.day.authorized++;
}

function spend(
  spending: Spending,
  { amountMinor, currency, automatic, dayEndsAt, monthEndsAt }: Hold,
  sign: 1 | -1,
): void {
  const add = (totals: Amounts): unknown => (totals[currency] = (totals[currency] ?? 0) + sign * amountMinor);
  const day = useEnding(dayEndsAt, spending.day, spending.others.day);
  const month = useEnding(monthEndsAt, spending.month, spending.others.month);
  if (day) add(day.spentMinor);
  if (day && automatic) add(day.autoMinor);
  if (month) add(month.spentMinor);
}

export function currentWindow(stream: StreamView, unit: 'day' | 'month'): Window {
  return windowAt(stream.now, stream.state(spendingSlice)[unit].window, profileOf(stream).timeZone, unit);
}

export function usageNow(stream: StreamView, unit: 'minute' | 'day' | 'month'): Immutable<Usage> {
  const { [unit]: usage, others } = stream.state(spendingSlice);
  if (unit === 'minute') return stream.now < usage.endsAt ? usage : NOTHING_USED;
  const uses = usesAt(stream.now, usage, others[unit], () => currentWindow(stream, unit));
  return uses.length > 1 ? totalOf(uses, currentWindow(stream, unit)) : (uses[0] ?? NOTHING_USED);
}

function totalOf(uses: readonly Immutable<Usage>[], window: Window): Usage {
  const total = opened(window);
  for (const use of uses) {
    total.admitted += use.admitted;
    total.authorized += use.authorized;
    for (const field of ['spentMinor', 'autoMinor'] as const)
      for (const [currency, minor = 0] of Object.entries(use[field]))
        total[field][currency] = (total[field][currency] ?? 0) + minor;
  }
  return total;
}
