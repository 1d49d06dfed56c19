import type Stripe from 'stripe';
import type { ChargeOrder, TransferOrder, TransferOutcome } from '../provider.js';
import { NoAnswer } from '../remote.js';
import { answer, createOnce, marked, ourIds, PAGE_SIZE, scan, TurnedDown } from './api.js';
import { intentOf } from './intents.js';

type Made = Stripe.Transfer | Stripe.TransferReversal;

const share = (amount: number, part: number, whole: number): number =>
  Number((BigInt(amount) * BigInt(part)) / BigInt(whole));

/** The transfer that Stripe made with a destination charge. */
async function originalTransfer(stripe: Stripe, order: ChargeOrder): Promise<Stripe.Transfer> {
  const charge = (await intentOf(stripe, order))?.latest_charge;
  const id = typeof charge === 'object' ? charge?.transfer : undefined;
  if (typeof id !== 'string') throw new NoAnswer('transfer_not_found');
  return answer(stripe.transfers.retrieve(id));
}

export async function transfer(stripe: Stripe, order: TransferOrder): Promise<TransferOutcome> {
  const { transferId, reverses, charge } = order;
  const original = await originalTransfer(stripe, charge);
  // A converted charge was passed on in another currency. Rounding down keeps parts from adding up to more than it.
  const amount = share(original.amount, order.amountMinor, charge.amountMinor);
  const params = { amount, metadata: marked({ paymentId: charge.paymentId, transferId }) };
  const options = { idempotencyKey: transferId };
  const among = async <T extends Made>(list: Stripe.ApiListPromise<T>): Promise<T | undefined> =>
    (await scan(list, (item) => ourIds(item).transferId === transferId))[0];

  const source = reverses === 'original' ? original.id : reverses;
  const where = {
    destination: charge.route.destination ?? '',
    transfer_group: original.transfer_group ?? charge.paymentId,
  };
  const made = await createOnce<Made>(
    source === undefined
      ? {
          find: () => among(stripe.transfers.list({ ...where, limit: PAGE_SIZE })),
          create: () => stripe.transfers.create({ ...params, ...where, currency: original.currency }, options),
        }
      : {
          find: () => among(stripe.transfers.listReversals(source, { limit: PAGE_SIZE })),
          create: () => stripe.transfers.createReversal(source, params, options),
        },
  );
  if (made instanceof TurnedDown) return { status: 'failed', code: made.code };
  const amountMinor =
    made.amount === amount ? order.amountMinor : share(made.amount, charge.amountMinor, original.amount);
  return { status: 'succeeded', providerRef: made.id, amountMinor };
}
