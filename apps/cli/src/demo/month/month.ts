import type { PaymentView } from '#spending/payments';
import type { DemoService } from '../service.js';
import type { Stage } from '../stage.js';
import { DAYS, History, morningOf } from './history.js';
import { INCIDENTS, leaveGuestWaiting, leaveReviewerWaiting } from './incidents.js';

export const startOfMonth = (now: number): number => morningOf(DAYS, now);

/** Lives through the thirty days before `now`, and leaves the service in the present with something for everyone to do. */
export async function liveMonth(
  stage: Stage,
  service: DemoService,
  now: number,
): Promise<{ history: History; waiting: PaymentView }> {
  const history = new History(stage, service, now);
  await history.openTown();
  for (let daysAgo = DAYS; daysAgo >= 0; daysAgo--) {
    await history.shop(daysAgo);
    for (const incident of INCIDENTS[daysAgo] ?? []) {
      await history.wait();
      await incident(history);
    }
  }
  await service.reachToday();
  await leaveReviewerWaiting(history);
  return { history, waiting: await leaveGuestWaiting(history) };
}
