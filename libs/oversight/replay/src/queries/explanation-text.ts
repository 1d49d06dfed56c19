import type { Actor } from '#core/ledger';
import { formatMoney } from '#core/money';
import type { OrderStatus } from '#spending/orders';
import type { Judgement, PaymentFacts } from './explanation.js';

const ENDINGS: Readonly<Record<PaymentFacts['status'], string>> = {
  needs_confirmation: 'It is waiting for the user. Nothing has been paid.',
  processing: 'The provider has not yet given its outcome.',
  executed: 'It was paid.',
  refunded: 'It was paid, and later refunded in full.',
  failed: 'The charge failed. Nothing was paid.',
  rejected: 'Nothing was paid.',
  declined: 'The user declined it. Nothing was paid.',
  cancelled: 'It was cancelled. Nothing was paid.',
  expired: 'Its time ran out. Nothing was paid.',
};

const AMOUNT_SOURCES: Readonly<Record<string, string>> = {
  words: "The user's words",
  quote: 'The quote',
  mandate: 'The mandate',
};

const STANDINGS: Readonly<Record<OrderStatus, string>> = {
  ordered: 'an order',
  wished: 'a wish, but no order',
  not_ordered: 'no order',
  in_doubt: 'an order that later words put in doubt',
  withdrawn: 'an objection to paying',
};

const chain = (actor: readonly Actor[]): string => actor.map(({ role, id }) => `${role} ${id}`).join(', for ');

/** Tells a payment's facts in sentences, in the order in which they happened. */
export function summaryOf(facts: PaymentFacts, refundedMinor: number): string[] {
  const { judgements, steps, status, ending, provider, providerRef } = facts;
  const differing = steps.filter(({ fault }) => fault);
  return [
    ...judgements.flatMap((judgement) => [
      ...(judgement.moment === 'proposal' ? proposal(facts, judgement) : confirmation(facts, judgement)),
      ...ruling(facts, judgement),
    ]),
    [ENDINGS[status], ending?.message, providerRef && `At ${provider ?? 'the provider'} it is ${providerRef}.`]
      .filter(Boolean)
      .join(' '),
    ...(status === 'executed' && refundedMinor > 0
      ? [`Of that, ${formatMoney({ amountMinor: refundedMinor, currency: facts.currency })} was later refunded.`]
      : []),
    ...(differing.length === 0 ? ['Every step, decided again from the log, gives what was recorded.'] : []),
    ...differing.map(
      ({ command, revision, fault }) => `${command} at revision ${revision} is not borne out. ${fault?.detail ?? ''}`,
    ),
  ];
}

function proposal(facts: PaymentFacts, judgement: Judgement): string[] {
  const { at, actor, quote, mandate, amountVerifiedBy } = judgement;
  const money = (amountMinor: number): string =>
    formatMoney({ amountMinor, currency: mandate?.currency ?? facts.currency });
  return [
    `At ${at} the agent ${facts.agentId} proposed to pay ${formatMoney(facts)} to ${facts.merchantId}. The caller was ${chain(actor)}.`,
    wordsOf(judgement),
    ...(quote
      ? [
          `It cited the quote ${quote.id}, for ${formatMoney(quote)} at ${quote.merchantId}, good until ${quote.expiresAt}.`,
        ]
      : []),
    ...(mandate
      ? [
          `It cited the mandate ${mandate.id}, then ${mandate.status}: up to ${money(mandate.maxPerPaymentMinor)} a payment, with ` +
            `${money(mandate.budgetLeftMinor)} left for the ${mandate.period} and ${mandate.usedCount} of ${mandate.maxCount} payments used.`,
        ]
      : []),
    `${AMOUNT_SOURCES[amountVerifiedBy ?? ''] ?? 'Nothing'} vouched for the amount.`,
  ];
}

function wordsOf({ words }: Judgement): string {
  if (!words) return 'No words of the user came with it.';
  const { total, ceiling, unclear } = words;
  const said = ({ value, currency }: NonNullable<typeof total>): string => [currency, value].join(' ').trim();
  const { objects, outdated, used } = 'standing' in words ? {} : words;
  const order = 'standing' in words ? words : undefined;
  const readings = [
    order && STANDINGS[order.standing],
    order?.payee && (order.payee === 'other' ? 'another merchant as the payee' : 'a payee who cannot be told'),
    order?.quantity && `a quantity of ${order.quantity}`,
    total && `a total of ${said(total)}${order?.isShownTotal ? ', which the assistant had shown' : ''}`,
    ceiling && `a ceiling of ${said(ceiling)}`,
    objects && 'an objection to paying',
    unclear && 'amounts that do not settle the total',
    outdated && 'later words that put the total in doubt',
    used && 'a total that had already verified a payment',
  ].filter(Boolean);
  return `In the user's words, which are sealed, the grammar found ${readings.join(', and ') || 'no amount'}.`;
}

function confirmation({ follows }: PaymentFacts, { at, actor, shown, factor }: Judgement): string[] {
  const what = shown ? `${formatMoney(shown)} to ${shown.merchantId}` : 'it';
  const how = factor === undefined ? 'one tap' : `their ${factor}`;
  const session = actor[0]?.id ?? '';
  return [
    `At ${at} the user confirmed ${what} with ${how}, in the session ${session}.`,
    ...(follows === undefined
      ? []
      : [`That added the merchant to their list, and made this payment in place of ${follows}.`]),
  ];
}

function ruling({ currency }: PaymentFacts, judgement: Judgement): string[] {
  const { moment, outcome, tier, reasons, policyVersion, remaining } = judgement;
  const money = (amountMinor: number): string => formatMoney({ amountMinor, currency });
  const verdict = {
    authorized: tier === 'auto' ? 'let it go through alone' : 'then authorized it',
    needs_confirmation: tier === 'strong' ? 'asked the user to confirm with a factor' : 'asked the user to confirm',
    rejected: 'rejected it',
  }[outcome];
  const left = remaining
    ? ` Before it, ${money(remaining.dailyMinor)} was left for the day, ${money(remaining.autoDailyMinor)} of the automatic allowance, and ${money(remaining.monthlyMinor)} for the month.`
    : '';
  const isRepeat = moment === 'confirmation' && outcome === 'authorized';
  return [
    `Version ${policyVersion} of the payment policy ${verdict}.${left}`,
    ...(isRepeat ? [] : reasons.map(({ code, message }) => `Reason ${code}: ${message}`)),
  ];
}
