import type Stripe from 'stripe';
import type {
  Cancelled,
  ChargeOrder,
  ChargeOutcome,
  Failed,
  ProviderOutcome,
  Prepared,
  Purchase,
} from '../provider.js';
import { NoAnswer } from '../remote.js';
import { answer, marked, ourIds, PAGE_SIZE, purchaseOf, scan, ServerFault, TurnedDown, turnedDown } from './api.js';
import { toUnits } from './units.js';

type Intent = Stripe.PaymentIntent;

const MAX_CREATE_KEYS = 3;
const MAX_CLOCK_SKEW_SECONDS = 3600;
const WITH_CHARGE = { expand: ['latest_charge'] };

export function readIntent(stripe: Stripe, id: string): Promise<Intent> {
  return answer(stripe.paymentIntents.retrieve(id, WITH_CHARGE));
}

function findIntents(stripe: Stripe, order: ChargeOrder): Promise<Intent[]> {
  const created = { gte: Math.floor(order.authorizedAt / 1000) - MAX_CLOCK_SKEW_SECONDS };
  const list = stripe.paymentIntents.list({ customer: order.route.customer, created, limit: PAGE_SIZE });
  return scan(list, (intent) => ourIds(intent).paymentId === order.paymentId);
}

/** Finer reasons, such as `stolen_card`, are not for the card's holder to see. */
function declineCode(code: string | null | undefined, reason: string | null | undefined): string {
  return reason === 'insufficient_funds' ? reason : (code ?? 'card_declined');
}

/** A declined intent can be confirmed again, so only a cancelled one has failed for good. */
export function intentOutcome(intent: Intent): ProviderOutcome | Cancelled {
  const { id: providerRef, status, latest_charge: charge } = intent;
  if (status === 'succeeded') return { status: 'succeeded', providerRef };
  if (status === 'canceled') {
    const declined = typeof charge === 'object' && charge?.status === 'failed';
    return declined && intent.cancellation_reason !== 'abandoned'
      ? { status: 'failed', code: declineCode(charge.failure_code, charge.outcome?.reason) }
      : { status: 'cancelled' };
  }
  if (status === 'processing') return { status: 'unknown', code: status, providerRef, collecting: true };
  const actionUrl = intent.next_action?.redirect_to_url?.url;
  return actionUrl
    ? { status: 'unknown', code: 'authentication_required', providerRef, actionUrl }
    : { status: 'unknown', code: status, providerRef };
}

/**
 * An unconfirmed intent moves no money, and only the one in the log is ever confirmed. So here, and only here, a key
 * that is stuck on a 500 may be exchanged for the next. Every instance tries the same keys in the same order.
 */
async function create(
  stripe: Stripe,
  order: ChargeOrder,
  params: Stripe.PaymentIntentCreateParams,
  key: string,
  attempt = 1,
): Promise<Prepared | Failed> {
  const idempotencyKey = attempt === 1 ? key : `${key}:${attempt}`;
  const send = (purchase: Purchase): Promise<Intent> => {
    const metadata = marked({ paymentId: order.paymentId, ...purchase });
    return answer(stripe.paymentIntents.create({ ...params, metadata }, { idempotencyKey }));
  };
  try {
    const { id } = await send(purchaseOf(order)).catch((error: unknown) => {
      // Release 0.1.0 sent no purchase, and Stripe holds a key to the parameters of its first use.
      if (error instanceof NoAnswer && error.code === 'order_mismatch') return send({});
      throw error;
    });
    return { status: 'prepared', providerRef: id };
  } catch (error) {
    if (error instanceof ServerFault && attempt < MAX_CREATE_KEYS)
      return create(stripe, order, params, key, attempt + 1);
    return { status: 'failed', code: turnedDown(error).code };
  }
}

/**
 * A merchant outside our region has to be the settlement merchant, and one that only receives transfers cannot be.
 * That also changes whose name the user's statement shows, so it is asked for only where Stripe refuses without it.
 */
export async function prepare(stripe: Stripe, order: ChargeOrder): Promise<Prepared | Failed> {
  const { paymentId, route } = order;
  const params: Stripe.PaymentIntentCreateParams = {
    amount: toUnits(order),
    currency: order.currency.toLowerCase(),
    customer: route.customer,
    payment_method: route.method,
    ...(route.destination ? { transfer_data: { destination: route.destination } } : {}),
  };
  const plain = await create(stripe, order, params, paymentId);
  if (plain.status === 'prepared' || !route.destination) return plain;
  const onBehalf = await create(
    stripe,
    order,
    { ...params, on_behalf_of: route.destination },
    `${paymentId}:on_behalf`,
  );
  return onBehalf.status === 'prepared' ? onBehalf : plain;
}

/** Stripe lets either a confirmation or a cancellation win, never both. A refusal means that one already has. */
async function close(stripe: Stripe, id: string, reason?: 'abandoned'): Promise<Intent> {
  const params = { ...WITH_CHARGE, cancellation_reason: reason };
  const closed = await answer(stripe.paymentIntents.cancel(id, params)).catch(turnedDown);
  return closed instanceof TurnedDown ? readIntent(stripe, id) : closed;
}

async function fail(stripe: Stripe, id: string, code: string): Promise<ProviderOutcome | Cancelled> {
  const closed = await close(stripe, id);
  return closed.status === 'canceled' && closed.cancellation_reason !== 'abandoned'
    ? { status: 'failed', code }
    : intentOutcome(closed);
}

function needsUser({ status, last_payment_error: error }: Intent): boolean {
  return status === 'requires_payment_method' && [error?.code, error?.decline_code].includes('authentication_required');
}

/** Takes the intent in the log as far as it can go: off session first, then with the user if the bank insists. */
export async function confirm(
  stripe: Stripe,
  { paymentId, route }: ChargeOrder,
  { id, returnUrl }: { id: string; returnUrl: string },
): Promise<ChargeOutcome> {
  let intent = await readIntent(stripe, id);
  let refusal: string | undefined;
  const attempt = async (step: string, params: Stripe.PaymentIntentConfirmParams): Promise<void> => {
    const options = { idempotencyKey: `${paymentId}:${step}` };
    const call = stripe.paymentIntents.confirm(id, { ...params, return_url: returnUrl }, options);
    const reply = await answer(call).catch(turnedDown);
    refusal = reply instanceof TurnedDown ? reply.code : undefined;
    // Stripe replays the first reply to a key, so any reply but success may be out of date.
    intent = reply instanceof TurnedDown || reply.status !== 'succeeded' ? await readIntent(stripe, id) : reply;
  };

  if (intent.status === 'requires_confirmation') await attempt('confirm', { off_session: true });
  if (needsUser(intent)) {
    await attempt('authenticate', {
      payment_method: route.method,
      payment_method_options: { card: { request_three_d_secure: 'challenge' } },
    });
  }
  if (intent.status === 'requires_payment_method') {
    const error = intent.last_payment_error;
    return fail(stripe, id, declineCode(error?.code ?? refusal, error?.decline_code));
  }
  if (intent.status === 'requires_confirmation' && refusal !== undefined) return fail(stripe, id, refusal);
  return intentOutcome(intent);
}

/**
 * With no id in the log, another instance may be about to commit one. Using its idempotency key first yields the very
 * intent that it has or will get, and the list yields those whose keys have expired.
 */
async function possibleIntents(stripe: Stripe, order: ChargeOrder): Promise<string[]> {
  const prepared = await prepare(stripe, order);
  const found = await findIntents(stripe, order).catch((error: unknown) => {
    // A customer that Stripe does not know has no intents.
    if (turnedDown(error).code === 'resource_missing' && prepared.status === 'failed') return [];
    throw error;
  });
  return [
    ...new Set([...found.map(({ id }) => id), ...(prepared.status === 'prepared' ? [prepared.providerRef] : [])]),
  ];
}

const WEIGHT = { succeeded: 0, unknown: 1, failed: 2, cancelled: 3 } as const;

/** Of several objects made for one order, the one that moved money speaks for it, and then one that still may. */
export function weightiest<T>(items: readonly T[], outcomeOf: (item: T) => ProviderOutcome | Cancelled): T | undefined {
  return items.toSorted((a, b) => WEIGHT[outcomeOf(a).status] - WEIGHT[outcomeOf(b).status])[0];
}

async function abandon(stripe: Stripe, id: string): Promise<ProviderOutcome | Cancelled> {
  const intent = await readIntent(stripe, id);
  // A bank debit is processing for days, and Stripe would cancel it. It was charged in time, and runs its course.
  if (!intent.status.startsWith('requires_')) return intentOutcome(intent);
  const error = intent.last_payment_error;
  if (error && !needsUser(intent)) return fail(stripe, id, declineCode(error.code, error.decline_code));
  return intentOutcome(await close(stripe, id, 'abandoned'));
}

export async function cancel(stripe: Stripe, order: ChargeOrder): Promise<ProviderOutcome | Cancelled> {
  const outcomes: (ProviderOutcome | Cancelled)[] = [];
  for (const id of order.providerRef === undefined ? await possibleIntents(stripe, order) : [order.providerRef]) {
    outcomes.push(await abandon(stripe, id));
  }
  return weightiest(outcomes, (outcome) => outcome) ?? { status: 'cancelled' };
}

export async function intentOf(stripe: Stripe, order: ChargeOrder): Promise<Intent | undefined> {
  if (order.providerRef !== undefined) return readIntent(stripe, order.providerRef);
  return weightiest(await findIntents(stripe, order), intentOutcome);
}
