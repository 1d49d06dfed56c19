/** Exact fixed-point arithmetic: every number is a bigint count of hundred-millionths. */
export const PLACES = 8;
export const ONE = 10n ** BigInt(PLACES);
export const CENT = ONE / 100n;

/** Longer runs of digits are identifiers, and converting them would take more than linear time. */
export const MAX_WHOLE_DIGITS = 15;

export function fromDigits(whole: string, fraction = ''): bigint {
  return fraction === '' ? BigInt(whole) * ONE : BigInt(whole + fraction.padEnd(PLACES, '0'));
}

/** Undefined when the product would have to be rounded. */
export function multiply(a: bigint, b: bigint): bigint | undefined {
  const product = a * b;
  return product % ONE === 0n ? product / ONE : undefined;
}

export function isWholeBelow(value: bigint, limit: bigint): boolean {
  return value < limit * ONE && value % ONE === 0n;
}

export function format(value: bigint, minimumPlaces: number): string {
  const digits = value.toString().padStart(PLACES + 1, '0');
  const point = digits.length - PLACES;
  let end = digits.length;
  while (end > point + minimumPlaces && digits[end - 1] === '0') end--;
  return end === point ? digits.slice(0, point) : `${digits.slice(0, point)}.${digits.slice(point, end)}`;
}
