import iso4217 from 'currency-codes';

// ISO 4217 also lists metals, funds and test codes, none of which a merchant can be paid in.
const NOT_MONEY = /^X(AG|AU|B[A-D]|DR|PD|PT|SU|TS|UA|XX)$/;

const DIGITS = new Map(
  iso4217.data.filter(({ code }) => !NOT_MONEY.test(code)).map(({ code, digits }) => [code, digits]),
);

export const CURRENCIES: readonly string[] = [...DIGITS.keys()];

export function isCurrency(code: unknown): code is string {
  return typeof code === 'string' && DIGITS.has(code);
}

/** The number of decimal places in the currency's minor unit: 2 for CNY, 0 for JPY. */
export function minorDigits(currency: string): number {
  const digits = DIGITS.get(currency);
  if (digits === undefined) throw new RangeError(`Unknown currency ${currency}`);
  return digits;
}
