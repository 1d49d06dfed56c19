import { Injectable } from '@nestjs/common';
import { Users } from '#context/directory';
import { type Caller, ownerOf, Signer } from '#context/identity';
import { Ledger } from '#core/ledger';
import { SECOND_MS, toIso } from '#core/time';
import { faultOfAuthorization } from '../domain/checkout.js';
import type { Shown } from '../domain/confirm.js';
import { getPayment } from '../domain/history.js';
import { PAYMENT_ID } from '../domain/ids.js';

export const AUTHORIZATION_TOKEN_TYPE = 'payment-authorization+jwt';

export interface AuthorizationView extends Shown {
  readonly paymentId: string;
  readonly userId: string;
  readonly reference?: string;
  /** A JWT of the other fields. */
  readonly authorization: string;
  readonly expiresAt: string;
}

/** Signs authorizations for the host's own checkout. They are made on demand, since tokens never enter the log. */
@Injectable()
export class CheckoutAuthorizations {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly signer: Signer,
  ) {}

  async sign(paymentId: string, caller: Caller): Promise<AuthorizationView> {
    const { stream, userId } = await this.users.byKey(ownerOf(paymentId, PAYMENT_ID, caller), 'payment');
    const { intent, authorization } = await this.ledger.read(stream, (view) => {
      const payment = getPayment(view, paymentId);
      const fault = faultOfAuthorization(payment, view.now);
      if (fault) throw fault;
      return payment;
    });
    const { merchantId, amountMinor, currency, reference } = intent;
    const redeemBy = authorization?.redeemBy ?? 0;
    const terms = { userId, merchantId, amountMinor, currency, reference };
    const signed = await this.signer.sign(AUTHORIZATION_TOKEN_TYPE, {
      jti: paymentId,
      exp: Math.floor(redeemBy / SECOND_MS),
      ...terms,
    });
    return { paymentId, ...terms, authorization: signed, expiresAt: toIso(redeemBy) };
  }
}
