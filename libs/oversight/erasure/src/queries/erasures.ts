import { Injectable } from '@nestjs/common';
import { given, type Page, pagedByTime, type PageRequest, type TimeRange } from '#core/database';
import { erasureOf, ServiceState, profileSlice, Users } from '#context/directory';
import type { Obstacle } from '#core/features';
import { Ledger, type StreamView, userStream } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { toIso } from '#core/time';
import { type ErasureFacts, ErasureRules, type ErasureStatus, erasureStatus } from '../domain/erasure.js';
import { OBSTACLE_MESSAGES } from './obstacle-messages.js';
import { erasuresProjection, type ErasureTables } from '../read-models/erasures.js';

const MAX_REASONS_SHOWN = 100;

export interface ErasureReason extends Obstacle {
  readonly message: string;
}

export interface ErasureView {
  /** The user's name in the log, which is all that is left of their identity afterwards. */
  readonly pseudonym: string;
  readonly status: ErasureStatus;
  /** What a deferred erasure waits for. */
  readonly reasons: readonly ErasureReason[];
  readonly requestedAt?: string;
  readonly erasedAt?: string;
}

export interface ErasureFilter extends PageRequest, TimeRange {
  readonly status?: ErasureStatus;
}

/** Says how far each user's erasure has got, and what it waits for. */
@Injectable()
export class Erasures {
  constructor(
    private readonly users: Users,
    private readonly serviceState: ServiceState,
    private readonly rules: ErasureRules,
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  status(userKey: string): Promise<ErasureView> {
    return this.ledger.read(userStream(userKey), (stream) => this.view(userKey, stream));
  }

  /** Newest request first. */
  async list(filter: ErasureFilter): Promise<Page<ErasureView & { userId: string | null }>> {
    const query = (await this.models.fresh(erasuresProjection))
      .tables<ErasureTables>()
      .selectFrom('erasures')
      .selectAll()
      .where((eb) => eb.and(given({ status: filter.status })));
    const { items, nextCursor } = await pagedByTime(filter, query);
    const views = items.map(async ({ user_key: userKey }) => ({ userKey, ...(await this.status(userKey)) }));
    return { items: await this.users.named(await Promise.all(views)), nextCursor };
  }

  facts(): ErasureFacts {
    return { restoreUnchecked: this.serviceState.lastKnown.unchecked !== undefined };
  }

  view(pseudonym: string, stream: StreamView): ErasureView {
    const { requestedAt, erasedAt } = erasureOf(stream);
    const language = stream.state(profileSlice).profile?.language ?? 'en';
    const obstacles =
      requestedAt !== undefined && erasedAt === undefined ? this.rules.obstacles(stream, this.facts()) : [];
    return {
      pseudonym,
      status: erasureStatus(stream),
      reasons: obstacles
        .slice(0, MAX_REASONS_SHOWN)
        .map((obstacle) => ({ ...obstacle, message: OBSTACLE_MESSAGES[obstacle.code][language] })),
      requestedAt: requestedAt === undefined ? undefined : toIso(requestedAt),
      erasedAt: erasedAt === undefined ? undefined : toIso(erasedAt),
    };
  }
}
