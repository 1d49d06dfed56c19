import { Injectable, Logger } from '@nestjs/common';
import { given, type Page, pagedByTime, type PageRequest, type TimeRange } from '#core/database';
import { erasureOf, Operations, profileSlice, Users } from '#context/directory';
import type { Obstacle } from '#core/features';
import { type Decider, Ledger, type Origin, ReadModels, type StreamView, userStream } from '#core/ledger';
import { toIso } from '#core/time';
import {
  type ErasureFacts,
  ErasureRules,
  type ErasureStatus,
  erasureStatus,
  type OwnRequest,
  withdrawErasure,
} from '../domain/erasure.js';
import { OBSTACLE_MESSAGES } from './obstacle-messages.js';
import { erasuresProjection, type ErasureTables } from '../read-models/erasures.js';
import { Shredder } from '../commands/shredder.js';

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

/** Requests to be erased, from the asking to the end. */
@Injectable()
export class Erasures {
  private readonly logger = new Logger(Erasures.name);

  constructor(
    private readonly users: Users,
    private readonly operations: Operations,
    private readonly rules: ErasureRules,
    private readonly shredder: Shredder,
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  status(userKey: string): Promise<ErasureView> {
    return this.ledger.read(userStream(userKey), (stream) => this.view(userKey, stream));
  }

  /** Erases the user now if nothing stands in the way, and otherwise as soon as nothing does. */
  async request(userKey: string, request: OwnRequest, origin: Origin): Promise<ErasureView> {
    const view = await this.decide(userKey, this.rules.request, { ...this.facts(), ...request }, origin);
    // The request has been granted, and the user's session has ended, so they could not ask again. The job goes on.
    return this.finish(view, origin).catch((error: unknown) => {
      this.logger.error(`The erasure of ${userKey} is left to the job`, error);
      return view;
    });
  }

  withdraw(userKey: string, request: OwnRequest, origin: Origin): Promise<ErasureView> {
    return this.decide(userKey, withdrawErasure, request, origin);
  }

  /** Takes a requested erasure as far as it can go. */
  async proceed(userKey: string, origin: Origin): Promise<ErasureView> {
    return this.finish(await this.decide(userKey, this.rules.proceed, this.facts(), origin), origin);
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

  private async finish(view: ErasureView, origin: Origin): Promise<ErasureView> {
    if (view.status !== 'erasing') return view;
    const erased = { userKey: view.pseudonym, at: Date.parse(view.erasedAt ?? '') };
    return (await this.shredder.shred(erased, origin)) ? { ...view, status: 'erased' } : view;
  }

  private decide<Input>(userKey: string, decider: Decider<Input>, input: Input, origin: Origin): Promise<ErasureView> {
    const command = { stream: userStream(userKey), decider, input, origin };
    return this.ledger.transact(command, (stream) => this.view(userKey, stream));
  }

  private facts(): ErasureFacts {
    return { restoreUnchecked: this.operations.lastKnown.unchecked !== undefined };
  }

  private view(pseudonym: string, stream: StreamView): ErasureView {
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
