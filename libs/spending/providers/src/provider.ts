import type { Money } from '#core/money';

/** Where a payment's money comes from. It is pinned at authorization, so a later change cannot redirect a retry. */
export interface Route {
  readonly provider: string;
  /** Our account at the provider. */
  readonly account: string;
  /** The provider's reference to the user's saved way of paying. Never a card number. */
  readonly method: string;
  /** The provider's reference to the user, where it has one. */
  readonly customer?: string;
  /** The merchant's own account at the provider, when the money goes on to it. */
  readonly destination?: string;
}

/** What a charge is for. The provider keeps it, so that a payment which the log has lost can be recovered with its order. */
export interface Purchase {
  /** Tells our charges from those of another deployment on the same account. */
  readonly deployment?: string;
  readonly merchantId?: string;
  readonly agentId?: string;
  /** The merchant's order number. */
  readonly reference?: string;
  readonly quoteId?: string;
}

export interface ChargeOrder extends Money, Purchase {
  /** Also the provider's idempotency key. */
  readonly paymentId: string;
  /** The user's pseudonym in the log. */
  readonly userKey: string;
  readonly merchantId: string;
  readonly route: Route;
  readonly authorizedAt: number;
  /** The provider's own id for the charge, once it is in the log. */
  readonly providerRef?: string;
}

export interface RefundOrder {
  /** Also the provider's idempotency key. */
  readonly refundId: string;
  readonly amountMinor: number;
  readonly requestedAt: number;
  readonly charge: ChargeOrder;
  /** The provider's own id for the refund, once it is in the log. */
  readonly providerRef?: string;
  /** When the log last showed that the refund had not been stopped. It is not sent long after that. */
  readonly checkedAt?: number;
  /** The refund of a destination charge must leave the merchant's transfer alone. */
  readonly keepsTransfer?: boolean;
}

/** Moves part of a destination charge between our balance and the merchant's, apart from any refund. */
export interface TransferOrder {
  /** Also the provider's idempotency key. */
  readonly transferId: string;
  /** In the charge's currency. */
  readonly amountMinor: number;
  /** Takes the money back from the charge's `original` transfer, or from the one with this provider's id. */
  readonly reverses?: string;
  readonly charge: ChargeOrder;
}

export interface Succeeded {
  readonly status: 'succeeded';
  readonly providerRef: string;
}

/** The provider has said for certain that no money moved, and that none will under this key. */
export interface Failed {
  readonly status: 'failed';
  readonly code: string;
  /** Set on a refund that the provider had accepted. */
  readonly providerRef?: string;
  /** Such a refund had taken its money from the merchant, and the provider has not given that back. */
  readonly transferReversed?: true;
}

/** Money may have moved, or may yet. A timeout, a 500, a rate limit and "not found" are all this. */
export interface Unknown {
  readonly status: 'unknown';
  readonly code: string;
  readonly providerRef?: string;
  /** Where the user must go for the charge to finish. */
  readonly actionUrl?: string;
  /** The provider is collecting the money, which for a bank debit takes days. */
  readonly collecting?: true;
}

/** The provider has made a charge that cannot move money until `charge` is called with this id. */
export interface Prepared {
  readonly status: 'prepared';
  readonly providerRef: string;
}

/** The provider has promised that this charge or refund has not happened and never will. */
export interface Cancelled {
  readonly status: 'cancelled';
}

export type ProviderOutcome = Succeeded | Failed | Unknown;
/** After a restore, the transfer that the provider has under an id may be of another amount than the order's. */
export type TransferOutcome = (Succeeded & { readonly amountMinor: number }) | Failed | Unknown;
export type ChargeOutcome = ProviderOutcome | Prepared | Cancelled;

/**
 * Any method may be called again with the same order, by several instances at once, and still moves money at
 * most once. A rejection counts as an unknown outcome.
 */
export interface Provider {
  readonly name: string;
  readonly account: string;
  /** True when its money is not real. */
  readonly sandbox: boolean;
  /** Charges, or says how the earlier attempt ended. */
  charge(order: ChargeOrder): Promise<ChargeOutcome>;
  /** Never charges: says how the charge ended if it has, and otherwise makes sure that it cannot happen. */
  cancel(order: ChargeOrder): Promise<ProviderOutcome | Cancelled>;
  /** Refunds, or says how the earlier attempt ended, however long ago that was. */
  refund(order: RefundOrder): Promise<ProviderOutcome>;
  /** Never refunds: says how the refund ended, or that none can be made any more, as the log stopped it at this time. */
  cancelRefund(order: RefundOrder, stoppedAt: number): Promise<ProviderOutcome | Cancelled>;
  /** Transfers, or says how the earlier attempt ended. A provider that reports `transferReversed` has it. */
  transfer?(order: TransferOrder): Promise<TransferOutcome>;
}
