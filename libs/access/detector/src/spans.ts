export const PATTERN_TYPES = [
  'SECRET',
  'EMAIL',
  'IBAN',
  'IP',
  'CN_ID',
  'USCC',
  'CARD',
  'PHONE',
  'SSN',
  'PASSPORT',
  'PLATE',
] as const;
export type PatternType = (typeof PATTERN_TYPES)[number];

/** In UTF-16 code units, with the end excluded. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Span<Type extends string = PatternType> extends Range {
  readonly type: Type;
}

export const byPosition = (a: Range, b: Range): number => a.start - b.start || b.end - a.end;
