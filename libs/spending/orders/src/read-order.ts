import { hasChinese, type Stated } from '#core/amounts';
import { Conversation, type Stage } from './conversation.js';
import { gistOf } from './gist.js';
import type { MerchantNames } from './merchant-names.js';
import { readMessage } from './message.js';
import { type Prompt, readPrompt } from './prompt.js';
import { type Purchase, settled } from './purchase.js';
import { readReply, type Reply } from './reply.js';
import type { Ceiling } from './terms.js';

/** Recorded with each reading. Raise it whenever a release reads some conversation differently. */
export const READER_VERSION: number = 1;

/** A longer conversation is not read, so that no payment holds up the others. */
const MAX_CHARACTERS = 100_000;

export interface Turn {
  readonly utterance: string;
  /** The assistant's message that the user was answering. */
  readonly shown?: string;
}

/** `wished` has the form of an order but is not firm. `in_doubt` was one, until words followed that may have changed it. */
export type OrderStatus = 'ordered' | 'wished' | 'not_ordered' | 'in_doubt' | 'withdrawn';

/** What a conversation has ordered, as it stands after its last turn. */
export interface OrderReading {
  readonly standing: OrderStatus;
  /** The index of the turn that began this order. Agreeing to it again, or changing it, begins no other. */
  readonly orderedIn: number;
  /** The index of the last turn that named what is bought. */
  readonly namedIn: number;
  /** The gists of the turn that began the order, and of the last that agreed to it. They hold the user's words. */
  readonly gists: readonly string[];
  /** One, or one at each merchant that the order names. */
  readonly purchases: readonly Purchase[];
  /** With several purchases: what the words say that they cost together. */
  readonly together?: Stated;
  /** What is ordered is a cart, which may span merchants that were not named. */
  readonly isCart: boolean;
  /** A limit on the sum of all payments for the order. */
  readonly ceiling?: Ceiling;
  readonly refusedPayees: readonly string[];
  readonly language: 'zh' | 'en';
}

const STANDINGS: Record<Stage, OrderStatus> = {
  browsing: 'not_ordered',
  postponed: 'not_ordered',
  fulfilled: 'not_ordered',
  wished: 'wished',
  ordered: 'ordered',
  doubted: 'in_doubt',
  held: 'withdrawn',
  cancelled: 'withdrawn',
};

/** Reads what the user has ordered. It takes time in proportion to the text, and never throws. */
export function readOrder(turns: readonly Turn[], names: MerchantNames): OrderReading {
  const conversation = new Conversation();
  const heard: [Prompt, Reply][] = [];
  const length = turns.reduce((sum, { utterance, shown = '' }) => sum + utterance.length + shown.length, 0);
  for (const { utterance, shown = '' } of length > MAX_CHARACTERS ? [] : turns) {
    const prompt = readPrompt(readMessage(shown, 'assistant', names));
    const reply = readReply(readMessage(utterance, 'user', names), prompt.kind === 'offer');
    conversation.hear(prompt, reply);
    heard.push([prompt, reply]);
  }
  const { stage, orderedIn, agreedIn, namedIn, terms } = conversation;
  const ordering = heard.filter((_, index) => index === orderedIn || index === agreedIn);
  return {
    standing: STANDINGS[stage],
    orderedIn,
    namedIn,
    gists: ordering.map((turn) => gistOf(...turn)),
    purchases: terms.basket.purchases.map(settled),
    together: terms.basket.together,
    isCart: terms.isCart,
    ceiling: terms.ceiling,
    refusedPayees: [...terms.refusedPayees],
    language: turns.some(({ utterance }) => hasChinese(utterance)) ? 'zh' : 'en',
  };
}
