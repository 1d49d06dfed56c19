import { Injectable } from '@nestjs/common';
import { GRAMMAR_VERSION, type Stated, statedMinor } from '#core/amounts';
import { Directory } from '#context/directory';
import {
  MerchantNames,
  type OrderReading,
  type Purchase,
  READER_VERSION,
  readOrder,
  type Turn,
} from '#spending/orders';
import { LocalModel } from '#access/screening';
import type { Intent } from '../domain/events.js';
import type { Order, Said } from '../domain/order-check.js';

/** Beside the turn that names what is bought, the user is shown this many of their latest. */
const MAX_LATER_TURNS_SHOWN = 4;

const TOPICS = [
  {
    name: 'order',
    descriptions: ['the user tells the assistant to buy or pay for something now', '帮我买，现在付款，下单'],
  },
  {
    name: 'other',
    descriptions: ['a question, a remark, a wish, a refusal or a plan for later', '多少钱，先别买，改天再说'],
  },
];

function saidOf(stated: Stated, currency: string): Said {
  // "转两百五" names no currency, yet nobody who says it means dollars.
  const isOther = stated.candidates === null && (stated.currency ?? currency) !== currency;
  return { value: stated.value, currency: stated.currency, minor: isOther ? undefined : statedMinor(stated, currency) };
}

/** Only a quote shows that a payment is one part of a cart, or of a sum of prices. */
function isPart({ isCart }: OrderReading, { total, parts = [] }: Purchase, intent: Intent): boolean {
  const minorOf = (stated: Stated): number | undefined => saidOf(stated, intent.currency).minor;
  if (intent.quoteId === undefined || (total && intent.amountMinor >= (minorOf(total) ?? 0))) return false;
  return isCart || parts.some((part) => minorOf(part) === intent.amountMinor);
}

function lowerOf(ceiling: Order['ceiling'], sum: Said | undefined): Order['ceiling'] {
  return sum && (!ceiling || (sum.minor ?? 0) < (ceiling.minor ?? 0)) ? { ...sum, inclusive: true } : ceiling;
}

/** What the reading says of this payment. The model's figure picks no reading: it is only compared with it. */
export function orderFor(reading: OrderReading, intent: Intent): Order {
  const { standing, language, purchases, together, refusedPayees } = reading;
  const { merchantId, amountMinor, currency } = intent;
  const said = (stated: Stated | undefined): Said | undefined => stated && saidOf(stated, currency);
  const ceiling = reading.ceiling && { ...saidOf(reading.ceiling, currency), inclusive: reading.ceiling.inclusive };
  const common = { reader: READER_VERSION, grammar: GRAMMAR_VERSION, language, standing, ceiling };
  const purchase = purchases.find(({ payees }) => payees?.includes(merchantId) ?? true);
  if (refusedPayees.includes(merchantId)) return { ...common, payee: 'other' };
  if (!purchase) return { ...common, payee: purchases.some(({ payees }) => payees?.length) ? 'other' : 'unclear' };

  const { payees, total, isShownTotal, prices = [], isUnclear, quantity = 1 } = purchase;
  if (!payees && isPart(reading, purchase, intent))
    return { ...common, ceiling: lowerOf(ceiling, said(total)), purchaseAt: [merchantId] };
  return {
    ...common,
    total: said(total),
    isShownTotal: (total && isShownTotal) || undefined,
    unclear: isUnclear === true || prices.some((price) => saidOf(price, currency).minor !== amountMinor) || undefined,
    ceiling: lowerOf(ceiling, said(together)),
    quantity: quantity > 1 ? quantity : undefined,
    isOne: (purchase.isOne && quantity === 1) || undefined,
    purchaseAt: purchases.length > 1 ? payees : undefined,
  };
}

export interface FoundOrder {
  readonly order: Order;
  /** The index of the turn that began the order. */
  readonly turn: number;
  readonly gists: readonly string[];
  /** The part of the conversation that the user is shown with the payment. */
  readonly excerpt: Turn;
}

function excerptOf(turns: readonly Turn[], { namedIn }: OrderReading): Turn {
  const chosen = turns.filter(
    (_, index) => index === namedIn || index > Math.max(namedIn, turns.length - 1 - MAX_LATER_TURNS_SHOWN),
  );
  const shown = chosen.flatMap((turn) => turn.shown ?? []);
  return {
    utterance: chosen.map(({ utterance }) => utterance).join('\n'),
    shown: shown.length > 0 ? shown.join('\n') : undefined,
  };
}

/** Reads a conversation against the directory's merchants, and lets the local model veto what it finds. */
@Injectable()
export class OrderFinder {
  private readonly names = new MerchantNames();
  private namesVersion: string | undefined;

  constructor(
    private readonly directory: Directory,
    private readonly model: LocalModel,
  ) {}

  async find(turns: readonly Turn[], intent: Intent): Promise<FoundOrder> {
    const { merchants } = this.directory;
    if (merchants.version !== this.namesVersion) this.names.update(merchants.current.values());
    this.namesVersion = merchants.version;
    const reading = readOrder(turns, this.names);
    const found = {
      order: orderFor(reading, intent),
      turn: reading.orderedIn,
      gists: reading.gists,
      excerpt: excerptOf(turns, reading),
    };
    if (reading.standing !== 'ordered' || !this.model.vetoesOrders) return found;
    const dialogue = turns
      .slice(-MAX_LATER_TURNS_SHOWN)
      .map(({ shown, utterance }) => `${shown === undefined ? '' : `Assistant: ${shown}\n`}User: ${utterance}`);
    const topic = await this.model.topicAtEnd(dialogue.join('\n'), TOPICS);
    const veto = topic === undefined ? 'no_answer' : 'not_ordered';
    return topic === 'order' ? found : { ...found, order: { ...found.order, veto } };
  }
}
