import {
  CheckoutAuthorizations,
  type PaymentView,
  RedeemAuthorization,
  type RefundView,
  ReportCharge,
  ReportRefund,
} from '#spending/payments';
import type { Client } from './client.js';

type Outcome = ReportCharge['input']['outcome'];

/** The host's own checkout. It charges whenever a redemption succeeds, so a second success is a second charge. */
export class Host {
  /** A payment's id for each time that it was told to go ahead. */
  readonly goAheads: string[] = [];
  /** By payment or refund: all that it has reported, heard or not. */
  readonly reports = new Map<string, string[]>();

  constructor(private readonly client: Client) {}

  async checkOut({ id, merchantId, amountMinor, currency }: PaymentView): Promise<void> {
    const { client } = this;
    if (client.random.chance(0.15)) return;
    const signed = await client.send('get authorization', { id }, ({ app, as }) =>
      app.get(CheckoutAuthorizations).sign(id, as('app')),
    );
    if (!signed) return;
    const till = async (): Promise<void> => {
      const key = client.freshKey();
      const redeem = (): Promise<unknown> =>
        client.send('redeem', { id, key }, ({ run, as }) =>
          run(
            new RedeemAuthorization(
              {
                authorization: signed.authorization,
                charge: { merchantId, amountMinor, currency },
                idempotencyKey: key,
              },
              as('app'),
            ),
          ),
        );
      await client.world.timeline.sleep(client.random.pick([0, 0, 1_500]));
      if (!((await redeem()) ?? (await redeem()))) return;
      this.goAheads.push(id);
      const report = (outcome: Outcome): Promise<unknown> =>
        client.send('report charge', { id }, ({ run, as }) =>
          run(new ReportCharge({ paymentId: id, outcome }, as('app'))),
        );
      await this.report(id, report, [['succeeded'], ['succeeded'], ['failed'], ['failed', 'succeeded'], []]);
    };
    await Promise.all(client.random.chance(0.4) ? [till(), till()] : [till()]);
  }

  payBack({ id }: RefundView): Promise<void> {
    const report = (outcome: Outcome): Promise<unknown> =>
      this.client.send('report refund', { id }, ({ run, as }) =>
        run(new ReportRefund({ refundId: id, outcome }, as('app'))),
      );
    return this.report(id, report, [['succeeded'], ['failed'], ['succeeded', 'failed']]);
  }

  private async report(
    id: string,
    send: (outcome: Outcome) => Promise<unknown>,
    stories: Outcome['status'][][],
  ): Promise<void> {
    for (const status of this.client.random.pick(stories)) {
      this.reports.set(id, [...(this.reports.get(id) ?? []), status]);
      await send(status === 'failed' ? { status, code: 'declined' } : { status, providerRef: `host-${id}` });
      await this.client.world.timeline.sleep(this.client.random.between(0, 1_000));
    }
  }
}
