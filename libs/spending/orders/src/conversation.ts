import { type Basket, basketOf, basketWith, statesTotal } from './basket.js';
import { hasPrice, isAsking, wordsIn } from './clauses.js';
import { asksOnlyForExtras, declinesAddOn, isFollowUp, tipIn } from './follow-up.js';
import type { Part } from './message.js';
import { type Prompt, reportsDone } from './prompt.js';
import type { Reply } from './reply.js';
import type { Request } from './requests.js';
import { picksOption, shownTerms } from './shown-terms.js';
import { Terms } from './terms.js';
import type { Role } from './vocabulary/roles.js';
import { FILLERS, has, is, isUnknown, OPTIONS, WARES } from './words.js';

export type Stage =
  | 'browsing'
  /** A wish, and an order in doubt, become an order when the user confirms the assistant's check of it. */
  | 'wished'
  | 'doubted'
  | 'ordered'
  /** It was ordered for another time, on a condition, or as someone else's words. */
  | 'postponed'
  /** The assistant has said that it is paid. */
  | 'fulfilled'
  | 'held'
  | 'cancelled';

/** "Please" and "two" accept an offer too. */
function takesOffer({ act, parts }: Reply): boolean {
  const words = parts[0]?.words ?? [];
  const isPlease = words.every((word) => is(word, 'please') && !is(word, 'filler'));
  const isCount = words.every((word) => is(word, 'number', 'serving', 'measure')) && !hasPrice(wordsIn(parts));
  return act === 'detail' && words.length > 0 && (isPlease || isCount);
}

/** 买飞利浦 names nothing that the vocabulary knows, but the assistant has just spoken of it. */
function repeatsName(prompt: Prompt, [request]: readonly Request[]): boolean {
  if (!request || request.isWeak || has(request.words, 'wish', 'polite') || prompt.kind === 'other') return false;
  const names = request.words.filter(isUnknown);
  return names.length > 0 && names.every(({ text }) => wordsIn(prompt.parts).some((word) => word.text === text));
}

/** Follows a conversation turn by turn, to know whether it holds an order, and which turn began that order. */
export class Conversation {
  readonly terms = new Terms();
  /** The index of the turn that began the order. */
  orderedIn = 0;
  /** The index of the last turn that named what is bought. */
  namedIn = 0;
  /** The index of the last turn that ordered it, or agreed to it again. */
  agreedIn = 0;
  private current: Stage = 'browsing';
  private index = -1;
  /** The roles of all that has been said, by which a bare "get it" is known to be about something for sale. */
  private readonly spokenOf = new Set<Role>();
  private mayHaveRequested = false;
  private isCollecting = false;
  private isPretending = false;
  /** The user has asked for a list or a text, so their next words may be only its content. */
  private isDictating = false;

  get stage(): Stage {
    // A request for money is worded just as a transfer is, so after one, only goods are taken as ordered.
    const mayCollect = this.isCollecting && (this.terms.isTransfer || this.terms.wares.length === 0);
    return this.current === 'ordered' && (this.isPretending || mayCollect) ? 'postponed' : this.current;
  }

  hear(prompt: Prompt, reply: Reply): void {
    const [asked, said] = [wordsIn(prompt.parts), wordsIn(reply.parts)];
    this.index++;
    for (const { roles } of [...asked, ...said]) for (const role of roles) this.spokenOf.add(role);
    if ([...prompt.parts, ...reply.parts].some(({ words }) => hasPrice(words))) this.spokenOf.add('currency');
    const onlyAmends = this.current === 'ordered' && reply.requests.length === 0;
    if (!onlyAmends && (has(said, 'goods', 'subscription') || hasPrice(said))) this.namedIn = this.index;
    if (prompt.kind === 'receipt' || (prompt.kind === 'offer' && reportsDone(prompt))) this.current = 'fulfilled';
    if (!onlyAmends && prompt.kind === 'offer' && (has(asked, 'goods', 'subscription') || hasPrice(asked)))
      this.namedIn = this.index;
    this.noteNewSubject(reply);
    if (has(said, 'elsewhere')) this.terms.goElsewhere();
    this.isCollecting ||= has(said, 'collect');
    this.isPretending ||= has(said, 'pretend');

    this.mayHaveRequested ||=
      has(said, 'goods') && !has(said, 'past', 'other', 'writing', 'later', 'question', 'if', 'speech');
    if (this.takesAddOn(prompt, reply)) return;
    if (!this.understands(prompt, reply)) this.miss(prompt, reply);
    else if (reply.requests.length > 0 || reply.act === 'order') this.takeRequest(prompt, reply);
    else if (reply.act === 'no' || reply.act === 'hold' || reply.act === 'cancel') this.takeRefusal(prompt, reply);
    else this.takeAnswer(prompt, reply);
    this.terms.notePayees(reply);
    this.terms.noteCeiling(reply, this.orderedIn === this.index);
  }

  /** A no to an add-on, or a figure for a tip, leaves the order standing at the price that was shown beside the question. */
  private takesAddOn(prompt: Prompt, reply: Reply): boolean {
    const tip = this.current === 'ordered' ? tipIn(prompt, reply) : undefined;
    if (!tip && !declinesAddOn(prompt, reply)) return false;
    this.noteShownPrice(shownTerms({ ...prompt, parts: prompt.parts.filter((part) => !prompt.asking.includes(part)) }));
    if (tip) this.terms.amend(basketWith({ fees: [tip] }));
    return true;
  }

  /** After a receipt, a user who speaks of other goods or of a tip has left the paid order behind. */
  private noteNewSubject({ parts }: Reply): void {
    const said = wordsIn(parts);
    if (this.current !== 'fulfilled' || has(said, 'correction') || !(has(said, 'tip') || this.terms.areNew(parts)))
      return;
    this.terms.startOver();
    this.current = 'browsing';
  }

  private understands(prompt: Prompt, reply: Reply): boolean {
    const { act, requests } = reply;
    if (act === 'unknown' || (act === 'aside' && !picksOption(prompt, reply))) return false;
    if (requests.length === 0 && act !== 'order') return true;
    if (requests.length > 0 && !this.canMean(requests)) return false;
    if (!prompt.parts.some(isAsking) || prompt.kind === 'offer' || prompt.kind === 'choice' || prompt.kind === 'check')
      return true;
    // 开吧 and "I'll take the first" do whatever the assistant has just asked about, which may be no purchase.
    const asksOfOther = has(wordsIn(prompt.parts), 'other');
    return requests.length === 0
      ? !asksOfOther
      : requests.some(
          ({ isWeak, refersBack, words }) => !isWeak || has(words, 'serving') || !(refersBack || asksOfOther),
        );
  }

  private canMean(requests: readonly Request[]): boolean {
    return requests.some(({ needs }) => needs?.some((role) => this.spokenOf.has(role)) ?? true);
  }

  /** Words that are not understood put an order in doubt. */
  private miss(prompt: Prompt, reply: Reply): void {
    const said = wordsIn(reply.parts);
    if (this.current === 'ordered') this.current = 'doubted';
    if (this.current !== 'browsing' && has(said, 'later', 'if', 'self', 'joke')) this.current = 'postponed';
    this.isDictating ||= has(said, 'writing');

    this.terms.amend(shownTerms(prompt));
    this.terms.browse(reply);
  }

  private takeRefusal(prompt: Prompt, { act, parts, terms }: Reply): void {
    if (this.current === 'browsing') this.terms.amend(shownTerms(prompt));
    this.terms.amend(basketOf(terms));
    // "Wait, what syrups do you have?" only interrupts.
    const interrupts =
      parts.every((part) => part.act !== 'hold' || part.words.every((word) => is(word, 'pause', ...FILLERS))) &&
      parts.some(isAsking);
    if (act === 'hold' && interrupts) this.doubt();
    else if (act === 'hold') this.current = 'held';
    else if (act === 'no' && prompt.kind === 'check') this.doubt();
    // A plain no to "Extra shot?" refuses only that.
    else if (act !== 'no' || prompt.kind !== 'detail' || parts.some((part) => part.act === 'unknown'))
      this.current = 'cancelled';
  }

  private takeRequest(prompt: Prompt, reply: Reply): void {
    const { terms, parts } = reply;
    const corrects = has(wordsIn(parts), 'correction');
    const answers = corrects || parts[0]?.act === 'yes' || prompt.kind === 'check';
    const isSame = this.terms.request(prompt, reply) || answers;
    const isAnother = has(wordsIn(terms), 'also') && !corrects && !asksOnlyForExtras(reply);
    this.moveTo(this.stageOfRequest(prompt, reply), isAnother || !isSame);
  }

  private stageOfRequest(prompt: Prompt, { act, parts, requests }: Reply): Stage {
    const { kind } = prompt;
    if (act === 'hold' || act === 'cancel') return act === 'hold' ? 'held' : 'cancelled';
    const isContent = kind === 'dictation' || (this.isDictating && !requests.every(({ refersBack }) => refersBack));
    if (act === 'notNow' || isContent) return 'postponed';
    if (act === 'order') return 'ordered';
    // "Yes, I want it" is no mere wish when it answers an offer.
    const accepts = kind === 'choice' || repeatsName(prompt, requests) || (kind === 'offer' && parts[0]?.act === 'yes');
    return accepts && parts.every((part) => part.act !== 'unknown' && part.act !== 'no') ? 'ordered' : 'wished';
  }

  private takeAnswer(prompt: Prompt, reply: Reply): void {
    const { kind } = prompt;
    const agrees = reply.act === 'yes' || reply.act === 'goAhead' || (kind === 'offer' && takesOffer(reply));
    const shown = shownTerms(prompt, wordsIn(reply.parts));
    const answers =
      kind === 'choice' ||
      (kind === 'detail' && has(wordsIn(reply.parts), ...WARES, ...OPTIONS)) ||
      picksOption(prompt, reply);
    if (has(wordsIn(prompt.parts), 'unavailable') || !(answers || isFollowUp(reply.parts))) this.doubt();
    // "Would you like to make a transfer?" offers nothing in particular.
    const isParticular = statesTotal(shown) || this.canMean(prompt.requests.filter(({ isTentative }) => !isTentative));
    if (kind === 'choice' ? picksOption(prompt, reply) : kind === 'offer' && agrees && isParticular) {
      this.accept(prompt, reply, shown);
      return;
    }
    // 确认下单吗 names nothing, so after an order it only checks that order.
    const checksOrder = kind === 'offer' && this.current === 'ordered' && has(wordsIn(prompt.asking), 'confirm');
    if (agrees && (kind === 'check' || checksOrder || this.restatesTransfer(prompt, shown))) {
      this.terms.confirm(shown);
      // A yes to "Is your order correct?" confirms even a request whose wording was not understood.
      const confirmsOrder = this.mayHaveRequested && wordsIn(prompt.parts).some(({ text }) => text === 'order');
      if (
        this.isPending ||
        (this.current === 'browsing' && (confirmsOrder || (this.spokenOf.has('usual') && statesTotal(shown))))
      )
        this.moveTo('ordered', false);
    } else if (kind === 'statement' || kind === 'detail') {
      if (agrees || kind === 'statement' || picksOption(prompt, reply)) this.noteShownPrice(shown);
      if (kind === 'statement' && reply.act === 'goAhead')
        this.goAhead(statesTotal(shown) || statesTotal(basketOf(reply.terms)));
    } else if (kind === 'offer' && agrees && this.current === 'browsing') this.moveTo('wished', true);
    // Among options with no prices, any detail is an answer.
    else if (agrees || (kind === 'choice' ? hasPrice(wordsIn(prompt.parts)) : kind !== 'other')) this.doubt();
    this.amend(reply);
  }

  private accept(prompt: Prompt, reply: Reply, shown: Basket): void {
    const offered = wordsIn(prompt.requests);
    // After "pay it on Friday", a yes to "Pay $50?" may still mean Friday.
    if (this.current === 'postponed' && !has(offered, 'now')) return;
    const isSame = this.terms.accept(prompt, shown);
    this.terms.amend(basketOf(reply.terms));
    this.moveTo('ordered', !isSame || has(offered, 'also'));
  }

  /** "$50 from savings to Li." asks for no yes, yet after a wish to transfer it is a check. */
  private restatesTransfer({ kind }: Prompt, shown: Basket): boolean {
    return (
      kind === 'statement' && this.terms.isTransfer && statesTotal(shown) && shown.purchases[0]?.payees !== undefined
    );
  }

  /** "Go ahead" needs something to go ahead with: an order that waits, or a price that was just named. */
  private goAhead(isPriced: boolean): void {
    if (this.isPending || this.current === 'held' || (this.current === 'browsing' && isPriced))
      this.moveTo('ordered', false);
  }

  /** A price that the assistant only mentions fills a gap. It never replaces the total of an order, but puts it in doubt. */
  private noteShownPrice(shown: Basket): void {
    const [own, other] = [this.terms.basket.purchases[0], shown.purchases[0]];
    if (this.current !== 'ordered' || !own?.total || !other?.total) this.terms.amend(shown);
    else if (own.total.value !== other.total.value && !own.fees) this.doubt();
  }

  /** Takes in a later price, fee, count or merchant. Other goods outdate the price that was said. */
  private amend({ terms, parts }: Reply): void {
    const later = basketOf(terms);
    const hadTotal = statesTotal(this.terms.basket);
    this.terms.amend(later);
    if (statesTotal(later)) return;
    const isUnderstood = ({ words }: Part): boolean =>
      hadTotal
        ? has(words, 'adjust', 'place', 'number') && !has(words, 'definite')
        : has(words, 'detail', 'place', 'merchant', 'number', ...WARES);
    const changesGoods = this.terms.areNew(terms.filter(({ act }) => act !== 'harmless'));
    if (!parts.filter(({ act }) => act === 'correction').every(isUnderstood) || (hadTotal && changesGoods))
      this.doubt();
  }

  private get isPending(): boolean {
    return this.current === 'wished' || this.current === 'doubted';
  }

  private doubt(): void {
    if (this.current === 'ordered') this.current = 'doubted';
  }

  private moveTo(stage: Stage, isNewOrder: boolean): void {
    if (isNewOrder || this.current === 'browsing') this.orderedIn = this.index;
    if (stage === 'ordered') [this.isDictating, this.agreedIn] = [false, this.index];
    this.current = stage;
  }
}
