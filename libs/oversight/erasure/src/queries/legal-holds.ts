import { Injectable } from '@nestjs/common';
import { given, type Page, pagedByTime, type PageRequest, type TimeRange } from '#core/database';
import { Users } from '#context/directory';
import type { Actor } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { toIso } from '#core/time';
import { Vault } from '#core/vault';
import { erasuresProjection, type ErasureTables, type HoldRow } from '../read-models/erasures.js';

export const HOLD_STATUSES = ['active', 'released'] as const;
export type HoldStatus = (typeof HOLD_STATUSES)[number];

export interface HoldView {
  readonly id: string;
  readonly status: HoldStatus;
  /** Null, and without a reason, once the user has been erased. */
  readonly userId: string | null;
  readonly reason?: string;
  readonly placedBy?: Actor;
  readonly placedAt: string;
  readonly releasedAt?: string;
}

export interface HoldFilter extends PageRequest, TimeRange {
  readonly userId?: string;
  readonly status?: HoldStatus;
}

@Injectable()
export class LegalHolds {
  constructor(
    private readonly users: Users,
    private readonly vault: Vault,
    private readonly models: ReadModels,
  ) {}

  /** Newest first. The reason is sealed, so an auditor has it only by unsealing the trace that placed the hold. */
  async list(filter: HoldFilter, withReasons: boolean): Promise<Page<HoldView>> {
    const user_key = await this.users.keyOf(filter.userId);
    let query = (await this.models.fresh(erasuresProjection))
      .tables<ErasureTables>()
      .selectFrom('legal_holds')
      .selectAll()
      .where((eb) => eb.and(given({ user_key })));
    if (filter.status) query = query.where('released_at', filter.status === 'active' ? 'is' : 'is not', null);
    const { items, nextCursor } = await pagedByTime(filter, query);
    return { items: await Promise.all(items.map((row) => this.view(row, withReasons))), nextCursor };
  }

  private async view(
    { id, at, user_key, sealed_reason, placed_by, released_at }: HoldRow,
    withReason: boolean,
  ): Promise<HoldView> {
    const key = await this.vault.find(user_key);
    return {
      id,
      status: released_at === null ? 'active' : 'released',
      userId: key?.label ?? null,
      reason: withReason ? key?.open(sealed_reason, id) : undefined,
      placedBy: JSON.parse(placed_by) as Actor,
      placedAt: toIso(at),
      releasedAt: released_at === null ? undefined : toIso(released_at),
    };
  }
}
