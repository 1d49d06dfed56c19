import type { Money } from '#money';
import { MAX_TURNS, type Turn } from '#tasks';
import type { SubjectKey } from '#vault';
import type { Words } from './domain/amount-check.js';
import { readWords } from './words.js';

/** Beside the turn that names the amount, the user is shown this many of their latest. */
const MAX_LATER_TURNS_SHOWN = 4;

const ASSENT = new Set([
  ...['yes', 'yeah', 'yep', 'ok', 'okay', 'sure', 'please', 'thanks', 'thank you', 'go ahead', 'do it', 'confirm'],
  ...['confirmed', 'correct', 'yes please', 'ok thanks', 'sounds good', 'pay it'],
  ...['好', '好的', '好吧', '好啊', '行', '可以', '对', '对的', '是', '是的', '嗯', '嗯嗯', '确认', '确定', '没问题'],
  ...['谢谢', '买吧', '付吧', '继续', '就这样'],
]);

export interface Heard {
  readonly words: Words;
  /** The turn that the total or the ceiling comes from. */
  readonly utteranceId?: string;
  /** The turns that counted, one to a line. */
  readonly text: string;
}

/** A closed list, because anything else ("make it two", "the other one") may change what is owed. */
function isAssent(text: string): boolean {
  const phrases = text
    .normalize('NFKC')
    .toLowerCase()
    .split(/[,.!。、~\n]/);
  return phrases.every((phrase) => phrase.trim() === '' || ASSENT.has(phrase.trim()));
}

/**
 * What a task's turns say about a payment. The last to state a total or a ceiling replaces all before it. Later turns
 * cannot vouch for anything, but they can object, and unless they merely agree they put its total in doubt.
 */
export function hear(turns: readonly Turn[], key: SubjectKey, payment: Money): Heard | undefined {
  const later: string[] = [];
  // A full task may have had to refuse the user's last word.
  let outdated = turns.length >= MAX_TURNS;
  let after: Words | undefined;
  for (const { utteranceId, sealed } of turns.toReversed()) {
    const text = key.open(sealed, utteranceId);
    const own = readWords(text, payment);
    const words: Words = {
      ...own,
      objects: own.objects ?? after?.objects,
      unclear: own.unclear ?? after?.unclear,
    };
    if (own.total ?? own.ceiling) {
      return {
        words: { ...words, outdated: outdated || undefined },
        utteranceId,
        text: [text, ...later].join('\n'),
      };
    }
    after = { ...words, language: after?.language ?? own.language };
    outdated ||= !isAssent(text);
    if (later.length < MAX_LATER_TURNS_SHOWN) later.unshift(text);
  }
  return after && { words: after, text: later.join('\n') };
}
