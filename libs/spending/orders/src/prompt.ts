import { hasPrice, isAsking, wordsIn } from './clauses.js';
import type { Part } from './message.js';
import type { Request } from './requests.js';
import { has, is, isUnknown, type Roles, VERBS, WARES, type Word } from './words.js';

/** What the assistant's message asks of the user, which settles what a yes to it means. */
export interface Prompt {
  readonly kind:
    /** It plainly offers to pay or order now. */
    | 'offer'
    /** It offers to buy whichever the user picks. */
    | 'choice'
    /** It asks whether it has understood an order. */
    | 'check'
    /** It asks about a size, an address, a fee or the like. */
    | 'detail'
    /** It asks nothing. */
    | 'statement'
    /** It says that the order has been placed or paid. */
    | 'receipt'
    /** It asks for words to write down or pass on, so an order in the answer is only those words. */
    | 'dictation'
    | 'other';
  readonly requests: readonly Request[];
  readonly parts: readonly Part[];
  /** The parts that ask the user something. */
  readonly asking: readonly Part[];
}

/** A message with one of these roles anywhere is about something other than paying. */
const NOT_PAYING: Roles = ['pretend', 'joke', 'collect', 'writing', 'quote'];
/** A question or a verb with one of these roles is not about paying now. */
const NOT_NOW: Roles = ['cancel', 'hold', 'later', 'self', 'elsewhere'];

function asks(part: Part, index: number, parts: readonly Part[]): boolean {
  const next = parts[index + 1];
  return (
    isAsking(part) ||
    has(part.words, 'confirm', 'question', 'which') ||
    (next?.continues === true && asks(next, index + 1, parts))
  );
}

function refrains({ words }: Part): boolean {
  const index = words.findIndex((word) => is(word, 'not'));
  const isNegated =
    index >= 0 &&
    has(words.slice(index + 1), ...VERBS, 'proceed', 'perfect', ...WARES) &&
    !is(words[index + 1], 'detail', 'fee');
  return isNegated || has(words, 'cancel', 'hold') || (has(words, ...VERBS) && has(words, 'later'));
}

function isOpenQuestion(words: readonly Word[]): boolean {
  return (
    has(words, 'which') ||
    /^(wh|how)/.test(words[0]?.text ?? '') ||
    words.some(({ text }) => /^(什么|啥|多少|几|谁)$/.test(text))
  );
}

/** "Is that right?", "please check your order", "Shall I?", 对吗. */
function seeksYes({ words }: Part): boolean {
  const isBareOffer = has(words, 'offer') && words.every((word) => is(word, 'offer', 'filler', 'question', 'pronoun'));
  const wants = words.some(({ text }) => /^(want|wanted)$/.test(text));
  return (
    ((words.some((word) => is(word, 'confirm', 'yes', 'proceed') && !is(word, 'offer')) ||
      has(words, 'confirm') ||
      wants ||
      isBareOffer) &&
      !isOpenQuestion(words) &&
      !has(words, 'contact', 'past', 'other')) ||
    (has(words, 'confirm') && has(words, 'glue') && !has(words, 'contact') && !isOpenQuestion(words))
  );
}

/** "Confirming a $50 transfer to Li" states a payment, though not in the form of an order. */
function statesPayment({ words, request }: Part): boolean {
  return (
    hasPrice(words) &&
    (request !== undefined ||
      (words.some((word) => is(word, 'pay', 'send') || word.text === 'payment') && !has(words, 'past', 'other')))
  );
}

/** "$50 from your checking account to Li" has no verb, but names the amount, its source and the payee. */
function statesTransfer(parts: readonly Part[]): boolean {
  const words = wordsIn(parts);
  const hasSource = words.some(
    (word, index) => /^(from|using)$/.test(word.text) && has(words.slice(index + 1, index + 4), 'method'),
  );
  return (
    hasSource &&
    hasPrice(words) &&
    has(words, 'merchant') &&
    !has(words, 'past', 'done', 'other') &&
    !parts.some(refrains)
  );
}

function kindOfQuestion(parts: readonly Part[], asking: readonly Part[]): Prompt['kind'] {
  const [words, asked] = [wordsIn(parts), wordsIn(asking)];
  if (has(words, ...NOT_PAYING) || has(asked, ...NOT_NOW) || asking.some(refrains)) return 'other';
  if (asking.some(({ words: own, continues }) => continues && has(own, 'other') && !has(own, 'confirm', 'yes')))
    return 'other';
  if (has(asked, 'which')) {
    const offered = [...asked, ...wordsIn(parts.filter(({ request, words: own }) => request && has(own, 'offer')))];
    const offersToBuy =
      has(offered, 'buy', 'pay', 'send', 'open') || offered.some(({ text }) => /^(点|来|叫|下|get)$/.test(text));
    return has(asked, 'other') ? 'other' : offersToBuy ? 'choice' : 'detail';
  }
  if (
    asking.every((part) => !isOpenQuestion(part.words) && (seeksYes(part) || hasPrice(part.words))) &&
    statesTransfer(parts)
  )
    return 'offer';
  if (asking.every(({ request, words: own }) => request && !isOpenQuestion(own))) return 'offer';
  if (parts.some(refrains)) return 'other';
  const isClear = asking.every((part) => part.request ?? seeksYes(part));
  const confirmsOrder =
    hasPrice(words) &&
    asking.some(
      ({ words: own }) => is(own[0], 'confirm') && /^(order|payment|purchase|booking)$/.test(own.at(-1)?.text ?? ''),
    );
  // "I can book it now. Shall I?"
  const proposes =
    asking.every(({ words: own }) => own.length === 1 && is(own[0], 'offer')) && parts.some(({ request }) => request);
  if (isClear && (confirmsOrder || proposes || asking.some(({ request }) => request) || parts.some(statesPayment)))
    return 'offer';
  const isAboutOrder =
    hasPrice(words) || has(words, ...WARES) || words.some(({ text }) => /order|screen|display|monitor/.test(text));
  if (asking.some(seeksYes) && !has(words, 'contact') && (isAboutOrder || words.filter(isUnknown).length <= 2))
    return 'check';
  // "Does your order look okay?" is worded in too many ways to list, but speaks of the order and of nothing else.
  const isOpen = isOpenQuestion(asked) || has(words, 'contact', 'past', 'other', 'if');
  if (
    !isOpen &&
    words.some(({ text }) => text === 'order') &&
    has(asked, 'glue') &&
    !has(asked, 'detail', 'adjust', 'anythingElse')
  )
    return 'check';
  const isDetail =
    has(asked, 'detail', 'place', 'contact', 'method', 'fee', 'adjust', 'deliver', 'anythingElse') ||
    isOpenQuestion(asked);
  return isDetail && !has(asked, 'other') ? 'detail' : 'other';
}

function askingIn(parts: readonly Part[]): Part[] {
  // 这杯怎么样，现在下单？ suggests a thing, and then offers it.
  const suggests = (part: Part, index: number): boolean =>
    has(part.words, 'suggestion') && parts[index + 1]?.request !== undefined;
  return parts.filter((part, index) => asks(part, index, parts) && !suggests(part, index));
}

/** Whether the assistant says that it has paid or ordered, whatever it goes on to ask. */
export function reportsDone({ parts, asking }: Pick<Prompt, 'parts' | 'asking'>): boolean {
  return parts.some((part) => has(part.words, 'done') && !asking.includes(part) && !has(part.words, 'not'));
}

function kindOf(parts: readonly Part[], asking: readonly Part[]): Prompt['kind'] {
  const asked = wordsIn(asking);
  if (
    has(wordsIn(parts), 'pretend') ||
    (has(wordsIn(parts), 'writing') &&
      (isOpenQuestion(asked) ||
        (asking.length > 0 && !has(asked, 'offer', 'confirm') && asked.at(-1)?.text !== '吗'))) ||
    (has(asked, 'speech') && isOpenQuestion(asked))
  )
    return 'dictation';
  const isDone = reportsDone({ parts, asking });
  const kind = asking.length > 0 ? kindOfQuestion(parts, asking) : parts.some(refrains) ? 'other' : 'statement';
  return isDone && kind !== 'offer' && kind !== 'choice' && kind !== 'check' ? 'receipt' : kind;
}

export function readPrompt(parts: readonly Part[]): Prompt {
  const asking = askingIn(parts);
  return { kind: kindOf(parts, asking), parts, asking, requests: parts.flatMap(({ request }) => request ?? []) };
}
