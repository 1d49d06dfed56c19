import { MAX_FIELDS_PER_ACCESS } from '#access/consent';
import { FACTOR_TYPES, SIGNED_ACTIONS, type SignedAction } from '#context/identity';
import {
  amountMinor,
  currency,
  date,
  id,
  instant,
  integer,
  limitMinor,
  listOf,
  mapOf,
  node,
  oneOf,
  Optional,
  Required,
} from '#core/validation';
import { LIMIT_NAMES, MERCHANT_CHOICES } from '#spending/payments';
import { Always } from '../http/replies.js';

export class PasskeySubject {
  @Required(oneOf(SIGNED_ACTIONS)) action!: SignedAction;
  @Optional(id, 'Of the payment, mandate, consent request, merchant or factor.') id?: string;
  @Optional(amountMinor, 'For a payment.') amountMinor?: number;
  @Optional(currency, 'For a payment, a mandate or limits.') currency?: string;
  @Optional(id, 'For a payment.') merchantId?: string;
  @Optional(listOf(id, 20, 1), 'For a mandate.') merchantIds?: string[];
  @Optional(amountMinor, 'For a mandate.') maxPerPaymentMinor?: number;
  @Optional(amountMinor, 'For a mandate.') budgetMinor?: number;
  @Optional(listOf(node, MAX_FIELDS_PER_ACCESS, 1), 'For consent, as are the next four.') fields?: string[];
  @Optional(integer(1, 1_000_000)) uses?: number;
  @Optional(date) from?: string;
  @Optional(date) to?: string;
  @Optional(instant) until?: number;
  @Optional(mapOf(oneOf(LIMIT_NAMES), limitMinor), 'For `set_limits`.') limits?: Record<string, number>;
  @Optional(oneOf(MERCHANT_CHOICES), 'For `choose_merchant`.') choice?: string;
  @Optional(oneOf(FACTOR_TYPES), 'For `enrol_factor`: that of the new factor.') type?: string;
}

export class PasskeyOptions {
  @Always('object', "WebAuthn's options, as JSON. They are good for five minutes.") publicKey!: object;
}
