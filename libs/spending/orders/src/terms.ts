import { readAmount, type Reading } from '#core/amounts';
import { type Basket, basketOf, basketWith, overlaid, statesTotal } from './basket.js';
import { type Clause, hasPrice, textIn, wordsIn } from './clauses.js';
import { payeesIn, refusedMerchants } from './payees.js';
import type { Prompt } from './prompt.js';
import { mentionsIn } from './purchase.js';
import { type Reply, withoutRefusal } from './reply.js';
import { shownTerms } from './shown-terms.js';
import { has, is, isAny, isUnknown, WARES } from './words.js';

export type Ceiling = NonNullable<Reading['ceiling']>;

/** The words that tell one thing for sale from another. */
function waresIn(clauses: readonly Clause[]): string[] {
  return wordsIn(clauses).flatMap((word) => (is(word, 'goods', 'subscription') && !is(word, 'glue') ? word.text : []));
}

/** What a conversation is about: which goods, from whom and for how much. Whether they are ordered is not its concern. */
export class Terms {
  basket: Basket = basketWith();
  ceiling: Ceiling | undefined;
  isCart = false;
  isTransfer = false;
  wares: readonly string[] = [];
  readonly refusedPayees = new Set<string>();

  /** Whether the clauses name goods that were not spoken of before. */
  areNew(clauses: readonly Clause[]): boolean {
    return waresIn(clauses).some((ware) => !this.wares.includes(ware));
  }

  /** Takes the terms of a request, and returns whether it is for the same thing as before. */
  request(prompt: Prompt, { requests, terms, parts }: Reply): boolean {
    const wares = waresIn(terms);
    const namesThing = requests.length === 0 || requests.some(({ refersBack }) => !refersBack);
    const isSame = !namesThing || (wares.length > 0 && !this.areNew(terms));
    // "Pay $9" names no goods at all, so it pays for those of the conversation. 打车 has its goods in the verb.
    const isBare = wares.length === 0 && !wordsIn(terms).some((word) => isUnknown(word) || word.text.endsWith('车'));
    const listed = waresIn(prompt.parts);
    const isShown = !namesThing || wares.every((ware) => listed.includes(ware));
    const payees = has(wordsIn(terms), 'also') && !isSame ? undefined : this.payees;
    const others = parts.filter((part) => !terms.includes(part));
    const shown = isShown ? shownTerms(prompt, wordsIn(parts)) : basketWith();
    const own = basketOf(terms);
    // "Just the one" takes only a part of what was offered, for a price that nobody has said.
    const isPart = has(wordsIn(parts), 'part') && !statesTotal(own) && (shown.purchases[0]?.quantity ?? 1) > 1;
    this.basket = overlaid(
      isSame || isBare ? this.basket : basketWith({ payees }),
      basketWith({ ...mentionsIn(others), payees: payeesIn(parts) }),
      shown,
      own,
      basketWith(isPart ? { isUnclear: true } : {}),
      basketWith({ payees: requests.some(({ namesStranger }) => namesStranger) ? [] : undefined }),
    );
    if (statesTotal(own) || statesTotal(shown)) this.ceiling = undefined;
    const paysForGoods = isBare && this.wares.length > 0;
    if (wares.length > 0) this.wares = wares;
    this.isCart = has(wordsIn(terms), 'cart') || (this.isCart && !namesThing);
    this.isTransfer = requests.some(({ isTransfer }) => isTransfer);
    return isSame || paysForGoods;
  }

  /** Takes the terms of an offer that the user accepts, and returns whether it is for the same thing as before. */
  accept(prompt: Prompt, shown: Basket): boolean {
    const wares = waresIn(prompt.parts);
    const isSame = wares.length === 0 || this.wares.length === 0 || wares.some((ware) => this.wares.includes(ware));
    if (!isSame) this.basket = basketWith({ payees: this.payees });
    this.confirm(shown);
    if (wares.length > 0) this.wares = wares;
    this.isTransfer = prompt.requests.some(({ isTransfer }) => isTransfer);
    return isSame;
  }

  /** A total that the user has seen and said yes to replaces their ceiling. */
  confirm(shown: Basket): void {
    this.amend(shown);
    if (statesTotal(shown)) this.ceiling = undefined;
  }

  amend(later: Basket): void {
    this.basket = overlaid(this.basket, later);
  }

  /** What is named in a message that orders nothing may be what a later "buy it" means. */
  browse({ parts }: Reply): void {
    const current = parts.filter(({ words }) => !hasPrice(words) || !has(words, 'past', 'perfect', 'other'));
    this.amend(basketOf(current.map(withoutRefusal)));
  }

  startOver(): void {
    this.basket = basketWith();
    this.ceiling = undefined;
    this.wares = [];
  }

  /** After "somewhere else", the merchant that was named is the one that must not be paid. */
  goElsewhere(): void {
    for (const id of this.payees ?? []) this.refusedPayees.add(id);
    this.basket = basketWith();
  }

  notePayees({ act, parts }: Reply): void {
    for (const id of this.basket.purchases.flatMap(({ payees = [] }) => payees)) this.refusedPayees.delete(id);
    // "Don't call the Uber yet" refuses the time, and not the merchant.
    for (const id of act === 'hold' ? [] : refusedMerchants(parts)) this.refusedPayees.add(id);
  }

  /** A lower ceiling always holds. A higher one replaces it only in a new order, or if it can only be about this order. */
  noteCeiling({ parts }: Reply, isNewOrder: boolean): void {
    const figures = parts.filter(({ words }) => has(words, 'number'));
    const { ceiling } = figures.length > 0 ? readAmount(textIn(parts)) : {};
    if (!ceiling) return;
    const isRaise = this.ceiling !== undefined && Number(ceiling.value) > Number(this.ceiling.value);
    const namesThing = wordsIn(figures).some((word) => isUnknown(word) || isAny(word, WARES));
    if (!isRaise || !namesThing || isNewOrder) this.ceiling = ceiling;
  }

  private get payees(): readonly string[] | undefined {
    return this.basket.purchases[0]?.payees;
  }
}
