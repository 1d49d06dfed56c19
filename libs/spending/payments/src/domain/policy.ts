import type { PolicyKind } from '#context/policy';

/** The limits that a user may also set, lower, for themselves. */
export const LIMIT_NAMES = [
  'autoMaxMinor',
  'autoDailyMinor',
  'strongFromMinor',
  'singleMinor',
  'dailyMinor',
  'monthlyMinor',
] as const;

export type Limits = Readonly<Record<(typeof LIMIT_NAMES)[number], number>>;

export interface CurrencyPolicy extends Limits {
  /** Without it, the night alert starts at `strongFromMinor`. */
  readonly nightAlertFromMinor?: number;
  /** Refunds of one payment that together pass this need two principals. It defaults to `singleMinor`. */
  readonly refundApprovalAboveMinor?: number;
}

/** The most that a policy can allow for a confirmation, or for each step of the host's checkout. */
export const LONGEST_WAIT_SECONDS = 31 * 86_400;

export interface PaymentPolicy {
  /** A currency that is not here cannot be paid in. */
  readonly currencies: Readonly<Record<string, CurrencyPolicy>>;
  readonly velocity: { readonly perMinute: number; readonly perDay: number };
  readonly categories: { readonly blocked: readonly string[]; readonly sensitive: readonly string[] };
  /** Local hours: from the start of `fromHour` to the start of `untilHour`. */
  readonly night: { readonly fromHour: number; readonly untilHour: number };
  readonly confirmation: { readonly openSeconds: number; readonly maxWaiting: number };
  /** For the host's own checkout: how long it has to redeem an authorization, and then to report. */
  readonly external: { readonly redeemSeconds: number; readonly reportSeconds: number };
}

/** Every default is a multiple of the largest payment that needs no confirmation. */
function scaledFrom(autoMaxMinor: number): CurrencyPolicy {
  return {
    autoMaxMinor,
    autoDailyMinor: autoMaxMinor * 10,
    strongFromMinor: autoMaxMinor * 50,
    singleMinor: autoMaxMinor * 500,
    dailyMinor: autoMaxMinor * 1_000,
    monthlyMinor: autoMaxMinor * 5_000,
    nightAlertFromMinor: autoMaxMinor * 50,
    refundApprovalAboveMinor: autoMaxMinor * 200,
  };
}

export const PAYMENT_POLICY: PolicyKind<PaymentPolicy> = {
  name: 'payments',
  defaults: {
    currencies: {
      CNY: scaledFrom(1_000),
      USD: scaledFrom(200),
      EUR: scaledFrom(200),
      GBP: scaledFrom(150),
      JPY: scaledFrom(200),
      HKD: scaledFrom(1_000),
    },
    velocity: { perMinute: 10, perDay: 200 },
    categories: { blocked: ['gambling'], sensitive: ['medical', 'financial'] },
    night: { fromHour: 23, untilHour: 6 },
    confirmation: { openSeconds: 86_400, maxWaiting: 20 },
    external: { redeemSeconds: 900, reportSeconds: 900 },
  },
};

export function lowestOf(platform: Limits, own: Partial<Limits> | undefined): Limits {
  const lowest = (name: keyof Limits): number => Math.min(platform[name], own?.[name] ?? Infinity);
  return {
    autoMaxMinor: lowest('autoMaxMinor'),
    autoDailyMinor: lowest('autoDailyMinor'),
    strongFromMinor: lowest('strongFromMinor'),
    singleMinor: lowest('singleMinor'),
    dailyMinor: lowest('dailyMinor'),
    monthlyMinor: lowest('monthlyMinor'),
  };
}
