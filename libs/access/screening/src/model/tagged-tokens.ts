import type { Span } from '#access/detector';
import type { EntityType } from '../domain/findings.js';

export interface TaggedToken {
  /** Such as `B-PER`, `I-LOC` or `O`. */
  readonly entity: string;
  readonly word: string;
}

function typeOf(tag: string): EntityType | undefined {
  if (/PER|NAME$/i.test(tag) && !/USERNAME/i.test(tag)) return 'PERSON';
  return /LOC|ADDR|STREET|CITY|GPE/i.test(tag) ? 'ADDRESS' : undefined;
}

/** Lower case without accents, one unit for each of the text's, as an uncased tokeniser sees it. */
const comparable = (text: string): string =>
  text.replace(/[^]/g, (unit) => unit.normalize('NFKD').toLowerCase().charAt(0));

const isLatin = (character: string): boolean => /[\p{sc=Latin}]/u.test(character);
/** A token that is not found this soon is not the next one. */
const MAX_SKIPPED = 64;

/** The runtime gives tokens without offsets, so each is looked for after the one before it. */
export function spansOf(text: string, tokens: readonly TaggedToken[]): Span<EntityType>[] {
  const haystack = comparable(text);
  const spans: Span<EntityType>[] = [];
  let at = 0;
  for (const { entity, word } of tokens) {
    const piece = comparable(word.replace(/^##/, '').trim());
    const type = typeOf(entity);
    let start = haystack.indexOf(piece, at);
    if (piece === '' || start < 0 || (!type && start - at > MAX_SKIPPED)) continue;
    let end = (at = start + piece.length);
    if (!type) continue;
    // The span is widened to whole words, so that no part of a name is left showing.
    while (isLatin(text.charAt(start)) && isLatin(text.charAt(start - 1))) start--;
    while (isLatin(text.charAt(end - 1)) && isLatin(text.charAt(end))) end++;
    const last = spans.at(-1);
    if (last?.type === type && text.slice(last.end, start).trim() === '') spans[spans.length - 1] = { ...last, end };
    else spans.push({ type, start, end });
  }
  return spans;
}
