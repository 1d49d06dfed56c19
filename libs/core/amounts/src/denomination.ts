export interface Denomination {
  readonly currency: string | null;
  readonly candidates: readonly string[];
}

export interface Unit extends Denomination {
  /** In major units: a tenth for 毛, a thousand for a grand. */
  readonly size: bigint;
  /** A sign ($) or code (USD, 港币) may stand before its number; a name (dollars, 元) follows it. */
  readonly style: 'sign' | 'code' | 'name';
  /** Gives way to a more exact word beside it, as 元 does in 港币100元. */
  readonly generic: boolean;
}
