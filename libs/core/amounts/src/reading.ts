import { isCurrency, toMinor } from '#core/money';

export interface Mention {
  /** A decimal in major units, without trailing zeros: "199.9". */
  readonly value: string;
  readonly currency: string | null;
}

export interface Stated {
  /** A decimal in major units, with at least two places: "199.90". */
  readonly value: string;
  /** The likeliest currency, for display. Verify against `candidates`. */
  readonly currency: string | null;
  /** Every currency that the words could mean, or null when they name none. */
  readonly candidates: readonly string[] | null;
}

export interface StatedPrice extends Stated {
  /** An `aside` is a former price, a balance, a discount or a part that another price includes. */
  readonly role: 'wanted' | 'refused' | 'aside' | 'ceiling' | 'vague';
  /** It is for shipping, a tip or another charge on top of the goods. */
  readonly isFee: boolean;
  /** It is certainly a price, and its figure has one reading. */
  readonly isSure: boolean;
  readonly isPerUnit: boolean;
}

export interface Reading {
  /** What the words ask to pay. Null whenever there is doubt. */
  readonly total: Stated | null;
  /** The lowest upper bound that is not on a fee. */
  readonly ceiling: (Stated & { readonly inclusive: boolean }) | null;
  /** Every figure that may be a price, with or without a currency, in text order. */
  readonly prices: readonly StatedPrice[];
  /** How many things are bought, when that is clear. */
  readonly quantity: number | null;
  /** Every amount that names a currency, in text order, wanted or not. */
  readonly mentions: readonly Mention[];
  /** The words say not to pay, to cancel or to wait, and no wanted total follows. */
  readonly objection: boolean;
  readonly language: 'zh' | 'en';
}

/** Undefined when the words cannot mean `currency`, or are not a whole number of its minor units. */
export function statedMinor(stated: Stated, currency: string): number | undefined {
  if (!isCurrency(currency) || stated.candidates?.includes(currency) === false) return undefined;
  return toMinor(stated.value, currency);
}
