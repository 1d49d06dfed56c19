import { toMinor } from '#core/money';

/** A comma counts only between thousands: "12,50" and "0,500" may mean 12.50 and 0.5. */
const GROUPED = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;

/** A number as a person typed it, in plain digits. A Chinese keyboard types them full-width, with "。" for the point. */
export function typedNumber(typed: string): string {
  const text = typed.normalize('NFKC').trim().replace('。', '.');
  const unsigned = text.replace(/^-/, '');
  return GROUPED.test(unsigned) ? text.replaceAll(',', '') : text;
}

/** Undefined unless the text can mean only one amount of the currency. */
export function typedMinor(typed: string, currency: string): number | undefined {
  return toMinor(typedNumber(typed), currency);
}
