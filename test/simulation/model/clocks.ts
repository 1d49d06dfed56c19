import type { Exchange } from '../workload/client.js';
import type { World } from '../world/world.js';
import { type Check, type Entry, MINUTE } from './records.js';

const NEVER_OUT_OF_STEP = ['IntentRecorded', 'PaymentConfirmed', 'RefundRequested', 'ConsentGranted', 'DataAccessed'];

/** Holds each commit's date to the true time, which only the simulation knows. */
export function checkDates(
  entries: readonly Entry[],
  exchanges: readonly Exchange[],
  { landedAt, jump }: Pick<World, 'landedAt' | 'jump'>,
  maxSkewMs: number,
  check: Check,
): void {
  const requests = new Map(exchanges.map((exchange) => [exchange.traceId, exchange]));
  for (const { at, hash, traceId, position, events, actor } of entries) {
    const request = actor[0]?.role === 'system' ? undefined : requests.get(traceId);
    const holds = (truth: boolean, rule: string): void => check(truth, rule, `@${position}`);
    const aheadMs = at - landedAt.get(hash)! - maxSkewMs;
    holds(at >= (request?.sentTime ?? 0) - maxSkewMs, 'no commit is dated before its request');
    // One machine has to believe its clock. Afterwards a stream may keep a time that is up to a minute ahead.
    if (!jump) holds(aheadMs <= 0, 'no commit is dated ahead');
    else if (!request || request.sentElapsed <= jump.endedAt) holds(aheadMs <= jump.byMs, 'no commit is dated ahead');
    else holds(aheadMs <= MINUTE, 'a corrected clock brings a stream back');
    if (!jump) holds(events[0]?.type !== 'ClockCorrected', 'only a clock that jumped is corrected');
    if (request?.outOfStep)
      holds(!events.some(({ type }) => NEVER_OUT_OF_STEP.includes(type)), 'an instance that is out of step only stops');
  }
}
