import { REASONS } from './glossaries/reasons.js';
import { term } from './terms.js';

export const reasonName = (code: string): string => term(code, REASONS);
