import type { Decider, ForeignEvent, Slice } from '#core/ledger';

export interface Merchant {
  readonly id: string;
  /** Rises with each change, so that a decision can record which version of the merchant it saw. */
  readonly version: number;
  readonly name: string;
  /** The other names that people use for it. */
  readonly aliases?: readonly string[];
  readonly category: string;
  /** On the platform's list, so that users can pay it without adding it themselves. */
  readonly trusted: boolean;
  /** What it sells cannot be returned. */
  readonly irreversible: boolean;
  /** Nobody may pay it, whatever their own list says. */
  readonly blocked: boolean;
  /** The merchant's own account at each provider that forwards payments to it. */
  readonly accounts?: Readonly<Record<string, string>>;
}

export type MerchantDetails = Pick<Merchant, 'id' | 'name' | 'category' | 'trusted'> &
  Partial<Pick<Merchant, 'irreversible' | 'blocked' | 'accounts' | 'aliases'>>;

interface MerchantSaved {
  readonly type: 'MerchantSaved';
  readonly merchant: Merchant;
}

export const merchantsSlice: Slice<Map<string, Merchant>, MerchantSaved | ForeignEvent> = {
  name: 'merchants',
  version: 1,
  streams: 'org-merchants',
  initial: () => new Map(),
  evolve(merchants, event) {
    if (event.type === 'MerchantSaved') merchants.set(event.merchant.id, event.merchant);
  },
};

/** An omitted field keeps its value, so that a routine sync of names cannot lift a block. */
export const saveMerchant: Decider<MerchantDetails, MerchantSaved> = {
  name: 'SaveMerchant',
  decide(stream, { id, name, category, trusted, irreversible, blocked, accounts, aliases }) {
    const known = stream.state(merchantsSlice).get(id);
    const merchant: Merchant = {
      id,
      version: known?.version ?? 0,
      name,
      category,
      trusted,
      irreversible: irreversible ?? known?.irreversible ?? false,
      blocked: blocked ?? known?.blocked ?? false,
      accounts: accounts ?? known?.accounts,
      aliases: aliases ?? known?.aliases,
    };
    if (JSON.stringify(merchant) === JSON.stringify(known)) return [];
    return [{ type: 'MerchantSaved', merchant: { ...merchant, version: merchant.version + 1 } }];
  },
};
