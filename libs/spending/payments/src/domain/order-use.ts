import type { StreamView } from '#core/ledger';
import { findTask, rootIdOf, turnsOf } from '#context/tasks';
import { DAY_MS, HOUR_MS } from '#core/time';
import type { Intent, OrderUsed, PaymentEvent } from './events.js';
import { getPayment, recall, wordsKey } from './history.js';
import { type Order, quantityPaid, type OrderUsage } from './order-check.js';
import { countsAsSpent } from './payment.js';
import { unrecordedUsesSlice } from './unrecorded-uses.js';

/** For this long, the same words in another task are taken for the same order, in a task that was opened again. */
const REOPENING_WINDOW_MS = 3 * HOUR_MS;

/** The turn of a task that began an order. */
interface OrderingTurn {
  /** The task that the orchestrator opened, whose sub-tasks share its words. */
  readonly taskId: string;
  readonly utteranceId: string;
  readonly digest: string;
  readonly gists?: readonly string[];
}

const dayOf = (time: number): number => Math.floor(time / DAY_MS);

/**
 * Uses are filed by day, so that a daily order has no long history. No task outlives a day, so yesterday, today and
 * tomorrow cover every use, even after a clock is put back.
 */
function usesOf(stream: StreamView, { digest, gists = [] }: OrderingTurn): { event: OrderUsed; at: number }[] {
  const today = dayOf(stream.now);
  const uses = [today - 1, today, today + 1]
    .flatMap((day) => [digest, ...gists].flatMap((each) => recall(stream, wordsKey(each, day))))
    .map(({ event, context }) => ({ event: event as OrderUsed, at: context.at }));
  return [...new Map(uses.map((use) => [use.event.usedBy, use])).values()];
}

function counts(stream: StreamView, turn: OrderingTurn, use: OrderUsed, at: number): boolean {
  const isSameOrder =
    use.taskId === turn.taskId ? use.utteranceId === turn.utteranceId : stream.now < at + REOPENING_WINDOW_MS;
  if (!isSameOrder || use.fitted) return isSameOrder;
  // A payment that the words did not cover uses them once the user has confirmed it in their place.
  const payment = getPayment(stream, use.usedBy);
  return countsAsSpent(payment) || payment.followedBy !== undefined;
}

/** Version 1 of the rules did not record which order a payment used, so it may have used any in its task. */
function mayBeUsedUnderRules1(stream: StreamView, turn: OrderingTurn): boolean {
  const openedAt = findTask(stream, turn.taskId)?.openedAt ?? 0;
  for (const { taskId, at } of stream.state(unrecordedUsesSlice).uses.values()) {
    const isRecent = stream.now < at + REOPENING_WINDOW_MS;
    const task = isRecent || at >= openedAt ? findTask(stream, taskId) : undefined;
    if (!task) continue;
    if (rootIdOf(task) === turn.taskId) return true;
    if (isRecent && turnsOf(stream, task).some(({ digest }) => digest === turn.digest)) return true;
  }
  return false;
}

/** What payments have taken of the order, across retries, quotes, sub-tasks and a task that was opened again. */
export function usageOfOrder(stream: StreamView, turn: OrderingTurn, { purchaseAt }: Order): OrderUsage {
  if (mayBeUsedUnderRules1(stream, turn)) return { quantity: Infinity, amountMinor: 0 };
  let [quantity, amountMinor] = [0, 0];
  for (const { event, at } of usesOf(stream, turn)) {
    if (!counts(stream, turn, event, at)) continue;
    amountMinor += event.amountMinor;
    if (purchaseAt?.includes(event.merchantId) ?? true) quantity += event.quantity;
  }
  return { quantity, amountMinor };
}

/**
 * A payment that fits the order uses it up, whatever becomes of the payment later, since even a failed charge can
 * succeed late. Only a final rejection leaves the order for a corrected attempt.
 */
export function useOf(
  stream: StreamView,
  intent: Intent,
  { turn, order, fitted }: { turn: OrderingTurn; order: Order; fitted: boolean },
  outcome: readonly PaymentEvent[],
): OrderUsed[] {
  if (outcome.some((event) => event.type === 'PaymentRejected' && event.offerUntil === undefined)) return [];
  const { paymentId: usedBy, merchantId, amountMinor } = intent;
  const quantity = quantityPaid(intent, order) ?? order.quantity ?? 1;
  return [{ type: 'OrderUsed', ...turn, day: dayOf(stream.now), usedBy, merchantId, amountMinor, quantity, fitted }];
}
