import { hasChinese, readAmount, type Reading } from '#amounts';
import { hasPrice, isAsking, textOf } from './clauses.js';
import type { MerchantNames } from './merchant-names.js';
import { type Part, readMessage, wordsIn } from './message.js';
import { type Prompt, readPrompt } from './prompt.js';
import {
  type Basket,
  basketOf,
  payeesIn,
  pickedOption,
  type Purchase,
  refusedMerchants,
  settled,
  UNSPECIFIED,
} from './purchases.js';
import { readReply, type Reply } from './reply.js';
import type { Request } from './requests.js';
import type { Role } from './vocabulary/roles.js';
import { DESCRIPTION, has, is, isAny, isUnknown, VERBS, WARES, type Word } from './words.js';

/** Recorded with each reading. Raise it whenever a release reads some conversation differently. */
export const READER_VERSION: number = 1;

export interface Turn {
  readonly utterance: string;
  /** The assistant's message that the user was answering. */
  readonly shown?: string;
}

/** `wished` may become an order by a yes to the assistant's check. `in_doubt` was one, until words followed that may have changed it. */
export type Standing = 'ordered' | 'wished' | 'not_ordered' | 'in_doubt' | 'withdrawn';

/** What a conversation has ordered, as it stands after its last turn. */
export interface OrderReading extends Basket {
  readonly standing: Standing;
  /** The index of the turn that began this order. Agreeing to it again, or changing it, begins no other. */
  readonly turn: number;
  /** The index of the last turn that named what is bought. */
  readonly namedIn: number;
  /** A cart was ordered whose merchants were not named. */
  readonly isCart: boolean;
  /** On all that is paid for the order. */
  readonly ceiling?: NonNullable<Reading['ceiling']>;
  readonly refusedPayees: readonly string[];
  readonly language: 'zh' | 'en';
}

/** A wish, or an order in doubt, becomes an order when the user confirms the assistant's check of it. */
type Stage = 'browsing' | 'wished' | 'ordered' | 'doubted' | 'postponed' | 'fulfilled' | 'held' | 'cancelled';

const STANDING_OF: Record<Stage, OrderReading['standing']> = {
  browsing: 'not_ordered',
  wished: 'wished',
  postponed: 'not_ordered',
  fulfilled: 'not_ordered',
  ordered: 'ordered',
  doubted: 'in_doubt',
  held: 'withdrawn',
  cancelled: 'withdrawn',
};

/** The words that tell one thing for sale from another. */
function namesOfWares(parts: readonly Part[]): string[] {
  return wordsIn(parts).flatMap((word) => (is(word, 'goods', 'subscription') && !is(word, 'glue') ? word.text : []));
}

/** The later terms, with what they leave out taken from the earlier. */
function amended(earlier: Purchase, later: Purchase): Purchase {
  const payees = later.payees ?? earlier.payees;
  if (later.total ?? later.prices[0])
    return { ...later, payees, quantity: later.quantity ?? (later.isShownTotal ? earlier.quantity : undefined) };
  const fees = later.fees ?? earlier.fees;
  const isRecounted = (later.quantity ?? earlier.quantity ?? 1) !== (earlier.quantity ?? 1);
  const isForOne = earlier.isEach === true || (earlier.quantity ?? 1) === 1;
  const price = !isRecounted ? {} : isForOne ? { isEach: true } : { total: undefined, prices: [] };
  return {
    ...earlier,
    ...price,
    isTogether: earlier.isTogether === true || later.isTogether,
    payees,
    fees,
    quantity: later.quantity ?? earlier.quantity,
  };
}

function overlaid(earlier: Basket, later: Basket): Basket {
  const [first, second] = later.purchases;
  if (!first || second) return later;
  const [only, another] = earlier.purchases;
  if (only && !another) return { purchases: [amended(only, first)] };
  return first.payees ? later : { ...earlier, together: first.total ?? earlier.together };
}

const NOTHING: Basket = { purchases: [UNSPECIFIED] };

/** Follows a conversation turn by turn. */
class Conversation {
  private stage: Stage = 'browsing';
  private basket = NOTHING;
  private turn = 0;
  private namedIn = 0;
  private wares: readonly string[] = [];
  private ceiling: OrderReading['ceiling'];
  private readonly refused = new Set<string>();
  private isCart = false;
  private isTransfer = false;
  /** The roles of all that has been said, by which a bare "get it" is known to be about something for sale. */
  private readonly spokenOf = new Set<Role>();
  /** A request for money is worded just as a transfer is, so after one, no transfer is taken as ordered. */
  private isCollecting = false;
  private isPretending = false;
  /** The user has asked for a list or a text, so their next words may be only its content. */
  private isDictating = false;
  private index = -1;

  constructor(private readonly names: MerchantNames) {}

  hear({ utterance, shown }: Turn): void {
    this.index++;
    const prompt = readPrompt(shown === undefined ? [] : readMessage(shown, 'assistant', this.names));
    const reply = readReply(readMessage(utterance, 'user', this.names));
    const [asked, said] = [wordsIn(prompt.parts), wordsIn(reply.parts)];
    for (const word of [...asked, ...said]) for (const role of word.roles) this.spokenOf.add(role);
    if (hasPrice(asked) || hasPrice(said)) this.spokenOf.add('currency');
    if (has(said, 'goods', 'subscription') || hasPrice(said))
      this.namedIn = this.stage === 'ordered' && reply.requests.length === 0 ? this.namedIn : this.index;
    if (prompt.kind === 'receipt') this.stage = 'fulfilled';
    this.isCollecting ||= has(said, 'collect');
    this.isPretending ||= has(said, 'pretend');
    if (has(said, 'elsewhere')) this.refuseNamedPayees();
    this.follow(prompt, reply);
    this.isDictating =
      reply.act === 'unknown' ? this.isDictating || has(said, 'writing') : this.isDictating && this.stage !== 'ordered';
    for (const id of this.basket.purchases.flatMap(({ payees = [] }) => payees)) this.refused.delete(id);
    for (const id of reply.act === 'hold' ? [] : refusedMerchants(reply.parts)) this.refused.add(id);
    if (has(said, 'number')) this.limit(reply);
  }

  reading(language: OrderReading['language']): OrderReading {
    const { stage, basket, turn, isCart, ceiling } = this;
    const isReal = !this.isPretending && !(this.isCollecting && (this.isTransfer || this.wares.length === 0));
    const standing = stage === 'ordered' && !isReal ? 'not_ordered' : STANDING_OF[stage];
    return {
      ...basket,
      purchases: basket.purchases.map(settled),
      standing,
      turn,
      namedIn: this.namedIn,
      isCart,
      ceiling,
      refusedPayees: [...this.refused],
      language,
    };
  }

  private follow(prompt: Prompt, reply: Reply): void {
    const { act, requests } = reply;
    // A bare 开吧 or "get it" does whatever the assistant has just asked about.
    const isAboutOther = prompt.kind === 'other' && prompt.parts.some(isAsking) && requests.every(({ needs }) => needs);
    if (
      (requests.length > 0 && (isAboutOther || !this.canMean(requests))) ||
      act === 'unknown' ||
      (act === 'aside' && !picksOption(prompt, reply))
    )
      return this.miss(prompt, reply);
    if (requests.length > 0 || act === 'order') this.takeRequest(prompt, reply);
    else if (act === 'yes' || act === 'goAhead' || act === 'detail' || act === 'aside') this.takeAnswer(prompt, reply);
    else this.amend(reply.terms);
    if (act === 'hold') this.stage = 'held';
    else if (act === 'cancel') this.stage = 'cancelled';
    else if (act === 'no') this.takeNo(prompt, reply);
  }

  /** Words that are not understood put an order in doubt. What they name may be what a later "buy it" means. */
  private miss(prompt: Prompt, { parts }: Reply): void {
    if (this.stage === 'ordered') this.stage = 'doubted';
    if (has(wordsIn(parts), 'later', 'if', 'self', 'joke') && this.stage !== 'browsing') this.stage = 'postponed';
    const current = parts.filter(({ words }) => !has(words, 'past', 'perfect', 'other') || !hasPrice(words));
    this.basket = overlaid(overlaid(this.basket, shownBasket(prompt, [])), basketOf(current));
  }

  private canMean(requests: readonly Request[]): boolean {
    return requests.some(({ needs }) => needs?.some((role) => this.spokenOf.has(role)) ?? true);
  }

  private takeNo({ kind }: Prompt, { parts }: Reply): void {
    const isUnderstood = parts.every(({ act }) => act !== 'unknown');
    if (kind === 'detail' && isUnderstood) return;
    if (kind !== 'check') this.stage = 'cancelled';
    else if (this.stage === 'ordered') this.stage = 'doubted';
  }

  private takeRequest(prompt: Prompt, reply: Reply): void {
    const { requests, terms, parts } = reply;
    const said = wordsIn(parts);
    const wares = namesOfWares(terms);
    const own = overlaid({ purchases: [{ ...UNSPECIFIED, payees: payeesIn(parts) }] }, basketOf(terms));
    const isKnown = (known: readonly string[]): boolean => wares.every((ware) => known.includes(ware));
    const isAnother = has(wordsIn(terms), 'also') && !has(said, 'correction');
    const namesThing = requests.some(({ refersBack }) => !refersBack) || requests.length === 0;
    const isSameThing = !namesThing || (wares.length > 0 && isKnown(this.wares));
    const isShownThing = !namesThing || (isKnown(namesOfWares(prompt.parts)) && prompt.parts.length > 0);
    const answers = has(said, 'correction') || parts[0]?.act === 'yes' || prompt.kind === 'check';
    // "Pay $9" names no thing, so after an order for goods it is that order's payment.
    const paysForOrder = wares.length === 0 && this.wares.length > 0;
    if (isAnother || this.stage === 'browsing' || !(isSameThing || answers || paysForOrder)) this.turn = this.index;

    const payees = isAnother && !isSameThing ? undefined : this.basket.purchases[0]?.payees;
    const kept = isSameThing || wares.length === 0 ? this.basket : { purchases: [{ ...UNSPECIFIED, payees }] };
    const shown = isShownThing ? shownBasket(prompt, said) : NOTHING;
    this.basket = overlaid(overlaid(kept, shown), own);
    if (requests.some(({ namesStranger }) => namesStranger))
      this.basket = overlaid(this.basket, { purchases: [{ ...UNSPECIFIED, payees: [] }] });
    if (statesTotal(own) || statesTotal(shown)) this.ceiling = undefined;
    if (wares.length > 0) this.wares = wares;
    this.isCart = has(wordsIn(terms), 'cart') || (this.isCart && !namesThing);
    this.isTransfer = requests.some(({ isTransfer }) => isTransfer);
    this.stage = this.stageAfterRequest(prompt, reply);
  }

  private stageAfterRequest({ kind }: Prompt, { act, parts, requests }: Reply): Stage {
    const isContent = this.isDictating && !requests.some(({ refersBack }) => refersBack);
    if (act === 'notNow' || kind === 'dictation' || isContent) return 'postponed';
    if (act === 'order') return 'ordered';
    const isUnderstood = parts.every((part) => part.act !== 'unknown' && part.act !== 'no');
    const accepts = kind === 'choice' || (kind === 'offer' && parts[0]?.act === 'yes');
    return isUnderstood && accepts ? 'ordered' : 'wished';
  }

  private takeAnswer(prompt: Prompt, reply: Reply): void {
    const { act, parts, terms } = reply;
    // "Please" and "two" accept an offer too.
    const takes =
      prompt.kind === 'offer' &&
      act === 'detail' &&
      (parts[0]?.words.every((word) => is(word, 'please') && !is(word, 'filler')) === true ||
        (parts[0]?.words.every((word) => is(word, 'number', 'serving', 'measure')) === true &&
          !hasPrice(wordsIn(parts))));
    const agrees = act === 'yes' || act === 'goAhead' || takes;
    const isPending = this.stage === 'wished' || this.stage === 'doubted';
    const said = wordsIn(parts);
    const shown = shownBasket(prompt, said);
    const picks = prompt.kind === 'choice' && picksOption(prompt, reply);
    const offers = prompt.kind === 'offer' && (prompt.requests.length === 0 || this.canMean(prompt.requests));
    if ((agrees && offers) || picks) this.accept(prompt, shown);
    else if (agrees && (prompt.kind === 'check' || this.restatesTransfer(prompt, shown))) {
      this.basket = overlaid(this.basket, shown);
      if (isPending) this.stage = 'ordered';
      if (statesTotal(shown)) this.ceiling = undefined;
    } else if (prompt.kind === 'statement' || prompt.kind === 'detail') {
      if (agrees || prompt.kind === 'statement' || picksOption(prompt, reply)) this.basket = this.withShownPrice(shown);
      const isPriced = statesTotal(shown) || statesTotal(basketOf(terms));
      const resumes = isPending || this.stage === 'held' || (this.stage === 'browsing' && isPriced);
      if (act === 'goAhead' && prompt.kind === 'statement' && resumes) this.order(this.stage === 'browsing');
    } else if (this.stage === 'ordered' && (agrees || prompt.kind !== 'other')) this.stage = 'doubted';
    this.amend(terms, parts);
  }

  /** "$50 from savings to Li." asks for no yes, yet after a wish to transfer it is a check. */
  private restatesTransfer({ kind }: Prompt, shown: Basket): boolean {
    return kind === 'statement' && this.isTransfer && statesTotal(shown) && shown.purchases[0]?.payees !== undefined;
  }

  /** A price that was only mentioned fills a gap. It never replaces the user's own, but sets it in doubt. */
  private withShownPrice(shown: Basket): Basket {
    const [own, other] = [this.basket.purchases[0]?.total, shown.purchases[0]?.total];
    if (this.stage !== 'ordered' || !own || !other) return overlaid(this.basket, shown);
    if (own.value !== other.value && !this.basket.purchases[0]?.fees) this.stage = 'doubted';
    return this.basket;
  }

  private accept(prompt: Prompt, shown: Basket): void {
    const asked = prompt.requests.flatMap(({ words }) => words);
    if (this.stage === 'postponed' && !has(asked, 'now')) return;
    const wares = namesOfWares(prompt.parts);
    const isOtherThing = wares.length > 0 && this.wares.length > 0 && !wares.some((ware) => this.wares.includes(ware));
    const isNew = this.stage === 'browsing' || isOtherThing || has(asked, 'also');
    const kept = isOtherThing
      ? { purchases: [{ ...UNSPECIFIED, payees: this.basket.purchases[0]?.payees }] }
      : this.basket;
    this.basket = overlaid(kept, shown);
    if (statesTotal(shown)) this.ceiling = undefined;
    if (wares.length > 0) this.wares = wares;
    this.isTransfer = prompt.requests.some(({ isTransfer }) => isTransfer);
    this.order(isNew);
  }

  private order(isNew: boolean): void {
    this.stage = 'ordered';
    if (isNew) this.turn = this.index;
  }

  /** Takes in a later price, fee, count or merchant. Other goods or another count outdate the price that was said. */
  private amend(terms: readonly Part[], parts: readonly Part[] = terms): void {
    const later = basketOf(terms);
    const hadTotal = statesTotal(this.basket);
    this.basket = overlaid(this.basket, later);
    if (this.stage !== 'ordered' || statesTotal(later)) return;
    const isOtherThing = namesOfWares(terms.filter(({ act }) => act !== 'harmless')).some(
      (ware) => !this.wares.includes(ware),
    );
    const corrections = parts.filter(({ act }) => act === 'correction');
    const keepsPrice = ({ words }: Part): boolean => has(words, 'adjust', 'place', 'number') && !has(words, 'definite');
    const isExplained = ({ words }: Part): boolean => has(words, 'detail', 'place', 'merchant', 'number', ...WARES);
    const corrects = !corrections.every(hadTotal ? keepsPrice : isExplained);
    if (corrects || (hadTotal && (isOtherThing || !statesTotal(this.basket)))) this.stage = 'doubted';
  }

  /** A lower ceiling always holds. A higher one replaces it only if it is plainly about the same thing. */
  private limit({ parts }: Reply): void {
    const { ceiling } = readAmount(parts.map(({ words }) => textOf(words)).join(', '));
    if (!ceiling) return;
    const isAboutMore = parts.some(
      ({ words }) => has(words, 'number') && words.some((word) => isUnknown(word) || isAny(word, WARES)),
    );
    const isRaise = this.ceiling !== undefined && Number(ceiling.value) > Number(this.ceiling.value);
    if (!isRaise || !isAboutMore || this.turn === this.index) this.ceiling = ceiling;
  }

  private refuseNamedPayees(): void {
    for (const id of this.basket.purchases.flatMap(({ payees = [] }) => payees)) this.refused.add(id);
    this.basket = NOTHING;
  }
}

function statesTotal({ purchases }: Basket): boolean {
  return purchases.some(({ total }) => total);
}

/** Whether the answer points at one of the things that the assistant listed. */
function picksOption({ kind, parts }: Prompt, reply: Reply): boolean {
  const listed = wordsIn(parts);
  const isListed = (word: Word): boolean =>
    (isUnknown(word) || is(word, ...WARES, 'detail', 'merchant', 'number')) &&
    listed.some(({ text }) => text === word.text);
  const { words = [], ending = '' } = reply.parts.find(({ act }) => act !== 'yes') ?? {};
  const onlyNames = words.every((word) => isListed(word) || isAny(word, DESCRIPTION));
  return (
    (kind === 'choice' || kind === 'detail') &&
    onlyNames &&
    !/^(but|但|不过|可是)/.test(ending) &&
    words.some((word) => is(word, 'option') || isListed(word))
  );
}

/** The terms in the assistant's message: those of the option that the user picks, where it lists several. */
function shownBasket({ parts, kind }: Prompt, said: readonly Word[]): Basket {
  const terms = parts.filter(
    ({ words, request }) =>
      request !== undefined ||
      ((hasPrice(words) || has(words, 'merchant')) &&
        (kind === 'check' || has(words, ...VERBS) || !has(words, 'balance'))),
  );
  const picked = pickedOption(terms, said);
  const whole = basketOf(terms, true);
  return picked && (kind === 'choice' || !statesTotal(whole)) ? { purchases: [picked] } : whole;
}

/** Reads what the user has ordered. It takes time in proportion to the text, and never throws. */
export function readOrder(turns: readonly Turn[], names: MerchantNames): OrderReading {
  const conversation = new Conversation(names);
  for (const turn of turns) conversation.hear(turn);
  return conversation.reading(turns.some(({ utterance }) => hasChinese(utterance)) ? 'zh' : 'en');
}
