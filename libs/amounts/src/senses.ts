import { at, type Kind, type Token } from './token.js';

/** What a cue about mood is once the text is known to be an order. */
const IN_AN_ORDER: Partial<Record<Kind, Kind>> = { musing: 'filler', polite: 'filler', questionMark: 'break' };

/** Settles the words whose job depends on their neighbours, or on whether the text is an order. */
export function settleSenses(tokens: readonly Token[], isOrder: boolean): void {
  for (let i = 0; i < tokens.length; i++) {
    const token = at(tokens, i);
    if (isOrder) token.kind = IN_AN_ORDER[token.kind] ?? token.kind;
  }
}
