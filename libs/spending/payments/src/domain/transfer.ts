import type { Money } from '#core/money';
import type { TransferEvent } from './events.js';

/** A movement between our balance and the merchant's that puts a destination charge right after a refund failed. */
export interface Transfer extends Money {
  readonly transferId: string;
  /** The transfer that it takes money back from: `original`, or the provider's id. Absent when it pays the merchant. */
  readonly reverses?: string;
  readonly status: 'processing' | 'made' | 'failed';
  readonly requestedAt: number;
  readonly providerRef?: string;
}

export function evolveTransfers(transfers: readonly Transfer[], event: TransferEvent, at: number): readonly Transfer[] {
  const { transferId, reverses, amountMinor, currency } = event;
  if (event.type === 'TransferRequested')
    return [...transfers, { transferId, reverses, amountMinor, currency, status: 'processing', requestedAt: at }];
  const ending: Partial<Transfer> =
    event.type === 'Transferred'
      ? { status: 'made', amountMinor, providerRef: event.providerRef }
      : { status: 'failed' };
  return transfers.map((transfer) => (transfer.transferId === transferId ? { ...transfer, ...ending } : transfer));
}
