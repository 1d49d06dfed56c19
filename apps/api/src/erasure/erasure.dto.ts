import {
  ERASURE_STATUSES,
  type ErasureFilter,
  type ErasureReason,
  type ErasureStatus,
  type ErasureView,
} from '#oversight/erasure';
import { OBSTACLE_CODES, type ObstacleCode } from '#core/features';
import { oneOf, Optional } from '#core/validation';
import { TimedPageQuery } from '../http/paging.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';

class ErasureObstacle implements ErasureReason {
  @Always(OBSTACLE_CODES) code!: ObstacleCode;
  @Always('string', "In the user's language.") message!: string;
  @Sometimes('string', 'The payment or refund concerned.') id?: string;
}

export class Erasure implements ErasureView {
  @Always('string', "The user's name in the log.") pseudonym!: string;
  @Always(ERASURE_STATUSES, '`deferred` and `erasing` go on to `erased` by themselves.') status!: ErasureStatus;
  @Always({ list: ErasureObstacle }, 'What a deferred erasure waits for.') reasons!: readonly ErasureObstacle[];
  @Sometimes('time') requestedAt?: string;
  @Sometimes('time') erasedAt?: string;
}

export class ListedErasure extends Erasure {
  @Nullable('string', 'Null once the key is destroyed.') userId!: string | null;
}

export class ErasureQuery extends TimedPageQuery implements ErasureFilter {
  @Optional(oneOf(ERASURE_STATUSES.filter((status) => status !== 'none'))) status?: ErasureStatus;
}
