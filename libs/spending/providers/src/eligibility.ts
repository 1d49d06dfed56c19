import type { Money } from '#core/money';
import { Refusal } from '#core/refusal';
import type { Failed, Route } from './provider.js';

export type References = Pick<Route, 'method' | 'customer' | 'destination'>;

/** What a provider can tell without a call. `charge` applies both checks itself. */
export interface Eligibility {
  /** Why these references must not be attached, if so. The refusal never repeats a value. */
  checkReferences(references: References): Refusal | undefined;
  /** Why this amount cannot be charged, if so. */
  checkAmount(money: Money): Failed | undefined;
}

export interface ReferenceShape {
  /** Tested against the empty string when the reference is absent. */
  readonly pattern: RegExp;
  readonly expected: string;
}

const CARD_NUMBER = /(?<!\d)\d{12,19}(?!\d)/;

/** No check digit is computed: a mistyped card number is still not ours to store. */
function holdsCardNumber(value: string): boolean {
  const plain = value.normalize('NFKC');
  return CARD_NUMBER.test(plain) || CARD_NUMBER.test(plain.replace(/[\s._-]/g, ''));
}

export function checkShape(field: string, value: string, { pattern, expected }: ReferenceShape): Refusal | undefined {
  if (holdsCardNumber(value)) {
    const message = `${field} looks like a card number. Send the provider's reference to the saved card instead.`;
    return new Refusal('invalid', 'card_number_refused', message, { field });
  }
  return pattern.test(value)
    ? undefined
    : new Refusal('invalid', 'invalid_reference', `${field} must be ${expected}.`, { field });
}

export function checkShapes(
  references: References,
  shapes: Readonly<Record<keyof References, ReferenceShape>>,
): Refusal | undefined {
  for (const field of ['method', 'customer', 'destination'] as const) {
    const refusal = checkShape(field, references[field] ?? '', shapes[field]);
    if (refusal) return refusal;
  }
  return undefined;
}

export function checkChargeOrder(provider: Eligibility, order: Money & { readonly route: Route }): Failed | undefined {
  const refusal = provider.checkReferences(order.route);
  return refusal ? { status: 'failed', code: refusal.code } : provider.checkAmount(order);
}
