import { PATTERN_TYPES, type Range } from '#access/detector';

const ENTITY_TYPES = ['PERSON', 'ADDRESS'] as const;
export type EntityType = (typeof ENTITY_TYPES)[number];

/** `TERM` is from one of the organisation's lists, and `TASK_VALUE` is something that the task was given. */
export const FINDING_TYPES = [...PATTERN_TYPES, ...ENTITY_TYPES, 'TERM', 'TASK_VALUE'] as const;
export type FindingType = (typeof FINDING_TYPES)[number];

/** What was found, without the text or its place. This much may enter the log. */
export interface FindingKind {
  readonly type: FindingType;
  readonly level: number;
  /** The term list, or the field that the value came from. */
  readonly source?: string;
}

export type Finding = FindingKind & Range;
export type FindingCount = FindingKind & { readonly count: number };

export function countFindings(findings: readonly FindingKind[]): FindingCount[] {
  const counts = new Map<string, FindingCount>();
  for (const { type, level, source } of findings) {
    const key = `${type} ${level} ${source ?? ''}`;
    counts.set(key, { type, level, source, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  return [...counts.values()];
}
