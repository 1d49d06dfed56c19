import { detect } from '#access/detector';
import { PolicyVersion } from '#context/policy';
import type { Finding } from './domain/findings.js';
import type { ScreeningPolicy } from './domain/policy.js';
import { compileTerms, findTerms } from './terms.js';

/** The first layer of every verdict and label: the patterns, and the organisation's terms. */
export function applyRules(text: string, policy: PolicyVersion<ScreeningPolicy>): Finding[] {
  const patterns = detect(text).map((span) => ({ ...span, level: policy.document.levels[span.type] }));
  return [...patterns, ...findTerms(text, policy.compiled(compileTerms))];
}
