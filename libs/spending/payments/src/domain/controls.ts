import { erasureOf, isErased } from '#context/directory';
import { type Factor, lackOfFactor } from '#context/identity';
import { type Decider, type Slice, USER_STREAMS } from '#core/ledger';
import type { Route } from '#spending/providers';
import { Refusal } from '#core/refusal';
import type { EventOf } from './events.js';
import { LIMIT_NAMES, type Limits } from './policy.js';

const MAX_OWN_MERCHANTS = 1_000;

/** `default` leaves the merchant to the platform's list. */
export const MERCHANT_CHOICES = ['allowed', 'blocked', 'default'] as const;
export type MerchantChoice = (typeof MERCHANT_CHOICES)[number];

export type ControlEvent =
  | EventOf<'UserFrozen' | 'UserUnfrozen'>
  | EventOf<'OwnLimitsSet', { currency: string; limits: Partial<Limits> }>
  | EventOf<'MerchantChosen', { merchantId: string; choice: MerchantChoice }>
  | EventOf<'PaymentMethodAttached', { route: Route }>
  | EventOf<'PaymentMethodDetached'>;

/** What has been set for one user, on top of the organisation's policy. */
interface Controls {
  frozen: boolean;
  limits: Map<string, Partial<Limits>>;
  merchants: Map<string, MerchantChoice>;
  /** Null once detached: the user then has no way to pay, rather than the deployment's default. */
  route?: Route | null;
}

export const controlsSlice: Slice<Controls, ControlEvent> = {
  name: 'controls',
  version: 1,
  streams: USER_STREAMS,
  initial: () => ({ frozen: false, limits: new Map(), merchants: new Map() }),
  evolve(controls, event) {
    switch (event.type) {
      case 'UserFrozen':
      case 'UserUnfrozen':
        controls.frozen = event.type === 'UserFrozen';
        break;
      case 'OwnLimitsSet':
        controls.limits.set(event.currency, event.limits);
        break;
      case 'MerchantChosen':
        if (event.choice === 'default') controls.merchants.delete(event.merchantId);
        else controls.merchants.set(event.merchantId, event.choice);
        break;
      case 'PaymentMethodAttached':
        controls.route = event.route;
        break;
      case 'PaymentMethodDetached':
        controls.route = null;
    }
  },
};

// Tightening is always one tap. Loosening needs a factor, so that a stolen session can stop money but not free it.

export const setFreeze: Decider<{ frozen: boolean; factor?: Factor }, ControlEvent> = {
  name: 'SetFreeze',
  urgent: true,
  worksRegardless: ({ frozen }) => frozen,
  decide(stream, { frozen, factor }) {
    if (stream.state(controlsSlice).frozen === frozen) return [];
    if (frozen) return [{ type: 'UserFrozen' }];
    if (erasureOf(stream).requestedAt !== undefined || isErased(stream))
      return new Refusal('conflict', 'erasure_requested', 'The user is to be erased. Withdraw that request first.');
    return lackOfFactor(stream, factor) ?? [{ type: 'UserUnfrozen' }];
  },
};

export const setOwnLimits: Decider<{ currency: string; limits: Partial<Limits>; factor?: Factor }, ControlEvent> = {
  name: 'SetOwnLimits',
  decide(stream, { currency, limits, factor }) {
    const before = stream.state(controlsSlice).limits.get(currency) ?? {};
    if (LIMIT_NAMES.every((name) => limits[name] === before[name])) return [];
    const loosens = LIMIT_NAMES.some((name) => (limits[name] ?? Infinity) > (before[name] ?? Infinity));
    return (loosens ? lackOfFactor(stream, factor) : undefined) ?? [{ type: 'OwnLimitsSet', currency, limits }];
  },
};

/** Adding a merchant is one tap, because the first payment to it is strong. */
export const chooseMerchant: Decider<{ merchantId: string; choice: MerchantChoice; factor?: Factor }, ControlEvent> = {
  name: 'ChooseMerchant',
  decide(stream, { merchantId, choice, factor }) {
    const { merchants } = stream.state(controlsSlice);
    const before = merchants.get(merchantId) ?? 'default';
    if (before === choice) return [];
    if (before === 'default' && merchants.size >= MAX_OWN_MERCHANTS) {
      return new Refusal(
        'conflict',
        'too_many_merchants',
        `A user's own list holds at most ${MAX_OWN_MERCHANTS} merchants.`,
      );
    }
    return (
      (before === 'blocked' ? lackOfFactor(stream, factor) : undefined) ?? [
        { type: 'MerchantChosen', merchantId, choice },
      ]
    );
  },
};

export const setPaymentMethod: Decider<{ route: Route | null }, ControlEvent> = {
  name: 'SetPaymentMethod',
  decide(stream, { route }) {
    if (JSON.stringify(stream.state(controlsSlice).route) === JSON.stringify(route)) return [];
    return [route ? { type: 'PaymentMethodAttached', route } : { type: 'PaymentMethodDetached' }];
  },
};
