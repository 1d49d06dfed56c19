import type { PaymentView } from '#spending/payments';
import type { DemoService } from '../service.js';
import type { DemoClient } from '../demo-client.js';
import { DAYS, History, morningOf } from './history.js';
import { INCIDENTS, leaveGuestWaiting, leaveReviewerWaiting } from './incidents.js';

export const startOfMonth = (now: number): number => morningOf(DAYS, now);

/** Lives through the thirty days before `now`, and leaves the service in the present with something for everyone to do. */
export async function liveMonth(
  demo: DemoClient,
  service: DemoService,
  now: number,
): Promise<{ history: History; waiting: PaymentView }> {
  const history = new History(demo, service, now);
  await history.setUpDirectory();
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
