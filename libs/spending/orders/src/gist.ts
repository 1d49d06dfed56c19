import { wordsIn } from './clauses.js';
import type { Prompt } from './prompt.js';
import type { Reply } from './reply.js';
import { FILLERS, is } from './words.js';

/**
 * What a turn asks for, without its courtesy, case and punctuation. A yes asks for what the assistant said. It is the same
 * for an order that is sent again in a new task, whatever greeting came before it there.
 */
export function gistOf(prompt: Prompt, { act, requests, parts }: Reply): string {
  const namesThing = act === 'order' && (requests.length === 0 || requests.some(({ refersBack }) => !refersBack));
  const isYes = (act === 'yes' || act === 'goAhead') && prompt.parts.length > 0;
  return wordsIn([...(namesThing ? [] : prompt.parts), ...(isYes ? [] : parts)])
    .flatMap((word) =>
      is(word, ...FILLERS, 'request', 'polite') && !is(word, 'also', 'buy', 'pay', 'take') ? [] : word.text,
    )
    .join('');
}
