import { language } from '../../shared/language.js';
import type { Glossary, Tone } from './glossaries/glossary.js';
import { TERMS } from './glossaries/terms.js';

/** A code that the glossary lacks, such as a newer server's, is spelled out in words. */
export function term(code: string, glossary: Glossary = TERMS): string {
  const known = glossary[code]?.[language === 'en' ? 0 : 1];
  if (known !== undefined) return known;
  const words = code.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function toneOf(code: string, glossary: Glossary = TERMS): Tone {
  return glossary[code]?.[2] ?? 'gray';
}

export function choices(codes: readonly string[]): { value: string; label: string }[] {
  return codes.map((value) => ({ value, label: term(value) }));
}
