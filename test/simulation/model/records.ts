// The model's own reading of the stored format. Nothing in this folder imports code from the product.

export interface Window {
  readonly endsAt: number;
  readonly timeZone: string;
}

export interface Terms {
  readonly agentId: string;
  readonly merchantIds: readonly string[];
  readonly maxPerPaymentMinor: number;
  readonly budgetMinor: number;
  readonly maxCount: number;
  readonly period: 'day' | 'month';
  readonly expiresAt: number;
}

export interface Merchant {
  readonly id: string;
  readonly category: string;
  readonly trusted: boolean;
  readonly blocked: boolean;
}

export interface Policy {
  readonly currencies: Partial<Record<string, Record<string, number>>>;
  readonly velocity: { readonly perMinute: number; readonly perDay: number };
}

/** Any event. Each has only some of these fields. */
export interface Event {
  readonly type: string;
  readonly paymentId: string;
  readonly refundId: string;
  readonly agentId: string;
  readonly merchantId: string;
  readonly amountMinor: number;
  readonly currency: string;
  readonly reference?: string;
  readonly quoteId?: string;
  readonly mandateId?: string;
  readonly follows?: string;
  readonly keyId: string;
  readonly boundTo: string;
  readonly tier: string;
  readonly reasons?: readonly { readonly code: string }[];
  readonly cause?: string;
  readonly code: string;
  readonly expiresAt: number;
  readonly offerUntil?: number;
  readonly redeemBy: number;
  readonly day: Window;
  readonly month: Window;
  readonly mandatePeriod?: Window;
  readonly route: { readonly provider: string; readonly method: string };
  readonly profile: { readonly timeZone: string; readonly currencies: string[]; readonly paymentsEnabled: boolean };
  readonly limits: Partial<Record<string, number>>;
  readonly choice: string;
  readonly terms: Terms;
  readonly merchant: Merchant;
  readonly agent: { readonly id: string };
  readonly kind: string;
  readonly document: Policy;
  readonly taskId: string;
  readonly requestId: string;
  readonly grantId: string;
  readonly accessId: string;
  readonly holdId: string;
  readonly items: readonly { readonly field: string; readonly grantId?: string }[];
  readonly uses?: number;
  readonly standing: boolean;
  readonly reapplied?: boolean;
  readonly detected?: boolean;
  readonly chargedAt: number;
}

export interface Row {
  readonly position: number;
  readonly format: number;
  readonly stream: string;
  readonly revision: number;
  readonly eventCount: number;
  readonly previousHash: string;
  readonly hash: string;
  readonly body: string;
}

export interface Entry extends Row {
  readonly at: number;
  readonly command: string;
  readonly traceId: string;
  readonly actor: readonly { readonly role: string; readonly id: string }[];
  readonly input: {
    readonly policy: number;
    readonly facts?: { policy: number; merchant?: { version: number }; agent?: { version: number } };
  };
  readonly events: readonly Event[];
}

export function readEntry(row: Row): Entry {
  const [context, ...events] = row.body.split('\n').map((line) => JSON.parse(line) as object);
  return { ...(context as Entry), ...row, events: events as Event[] };
}

/** Records that a rule is broken, unless it holds. */
export type Check = (holds: unknown, rule: string, detail?: string) => void;

/** A value's changes along the log. */
export class History<Value> {
  readonly changes: { position: number; value: Value }[] = [];

  get now(): Value | undefined {
    return this.changes.at(-1)?.value;
  }

  /** Only the last change in a commit can ever be seen. */
  set(position: number, value: Value): void {
    if (this.changes.at(-1)?.position === position) this.changes.pop();
    this.changes.push({ position, value });
  }

  /** Every value that it had while the log ended between the two positions. */
  during(from: number, to: number): Value[] {
    return this.changes
      .filter(({ position }, index) => position <= to && (this.changes[index + 1]?.position ?? Infinity) > from)
      .map(({ value }) => value);
  }
}

export function total(items: readonly { readonly amountMinor: number }[]): number {
  return items.reduce((sum, { amountMinor }) => sum + amountMinor, 0);
}

export const MINUTE = 60_000;
