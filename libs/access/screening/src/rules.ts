import { detect } from '#access/detector';
import type { Finding } from './domain/findings.js';
import type { ScreeningPolicy } from './domain/policy.js';
import { findTerms } from './terms.js';

/** The first layer of every verdict and label: the patterns, and the organisation's terms. */
export function applyRules(text: string, { levels, termLists }: ScreeningPolicy): Finding[] {
  return [...detect(text).map((span) => ({ ...span, level: levels[span.type] })), ...findTerms(text, termLists)];
}
