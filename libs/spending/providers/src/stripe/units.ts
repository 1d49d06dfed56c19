import { isCurrency, minorDigits, type Money } from '#core/money';
import type { Failed } from '../provider.js';

const WHOLE_UNITS = new Set('BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF'.split(' '));
const THOUSANDTHS = new Set(['BHD', 'JOD', 'KWD', 'OMR', 'TND']);
/**
 * The most digits that a card payment may have. Stripe itself refuses what is too much for one payment method, and that
 * payment fails cleanly.
 */
const CARD_DIGITS = 12;
const MAX_DIGITS: Readonly<Record<string, number>> = { COP: 10, INR: 9 };
const MIN_UNITS: Readonly<Record<string, number>> = { USD: 50, EUR: 50, GBP: 30, JPY: 50, HKD: 400 };

/** Stripe's unit is not always ISO 4217's: it counts ISK in hundredths and MGA in wholes. */
function rescale(amount: number, currency: string, direction: 1 | -1): number {
  const stripeDigits = WHOLE_UNITS.has(currency) ? 0 : THOUSANDTHS.has(currency) ? 3 : 2;
  const shift = direction * (stripeDigits - minorDigits(currency));
  return shift < 0 ? amount / 10 ** -shift : amount * 10 ** shift;
}

export function toUnits({ amountMinor, currency }: Money): number {
  return rescale(amountMinor, currency, 1);
}

/** The host's other sales may be in a currency that we do not know. Those keep Stripe's unit. */
export function fromUnits({ amount, currency: code }: { amount: number; currency: string }): Money {
  const currency = code.toUpperCase();
  return { amountMinor: isCurrency(currency) ? Math.round(rescale(amount, currency, -1)) : amount, currency };
}

/** Why a charge's or refund's amount cannot be sent in Stripe's units, if so. It is never rounded to fit. */
export function checkUnits(money: Money): Failed | undefined {
  const { currency } = money;
  // Stripe documents UGX both in whole units and in hundredths, and a wrong guess charges a hundredfold.
  if (!isCurrency(currency) || currency === 'UGX' || (minorDigits(currency) > 2 && !THOUSANDTHS.has(currency))) {
    return { status: 'failed', code: 'currency_not_supported' };
  }
  const step = THOUSANDTHS.has(currency) ? 10 : 1;
  return toUnits(money) % step === 0 ? undefined : { status: 'failed', code: 'amount_not_representable' };
}

export function checkChargeAmount(money: Money): Failed | undefined {
  const unfit = checkUnits(money);
  if (unfit) return unfit;
  const units = toUnits(money);
  if (units < (MIN_UNITS[money.currency] ?? 1)) return { status: 'failed', code: 'amount_too_small' };
  return units >= 10 ** (MAX_DIGITS[money.currency] ?? CARD_DIGITS)
    ? { status: 'failed', code: 'amount_too_large' }
    : undefined;
}
