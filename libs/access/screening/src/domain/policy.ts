import type { PatternType } from '#access/detector';
import type { PolicyKind } from '#context/policy';
import type { EntityType, FindingType } from './findings.js';

export const TOP_LEVEL = 4;

/** The actions, from the mildest to the strictest. */
export const ACTIONS = ['allow', 'redact', 'block'] as const;
export type Action = (typeof ACTIONS)[number];

/** What the model can say that a text is about. */
export const CATEGORIES = ['public', 'personal', 'financial', 'contract', 'medical'] as const;
export type Category = (typeof CATEGORIES)[number];

/** The labels, from the least sensitive to the most. */
export const LABELS = [
  'public',
  'internal',
  'confidential',
  'personal',
  'financial',
  'contract',
  'medical',
  'restricted',
] as const;
export type Label = (typeof LABELS)[number];

export interface Audience {
  /** The lowest level that is redacted. Without it, none is. */
  readonly redactFrom?: number;
  /** The lowest level that blocks the whole text. Without it, none does. */
  readonly blockFrom?: number;
  /** Fixed actions for these types of finding, whatever their level. */
  readonly types?: Readonly<Partial<Record<FindingType, Action>>>;
  /** Blocks a text that the model puts in one of these with at least the low threshold's confidence. */
  readonly blockCategories?: readonly Category[];
}

type TermLists = Readonly<Record<string, { readonly level: number; readonly terms: readonly string[] }>>;

export interface Thresholds {
  readonly lowPercent: number;
  readonly highPercent: number;
}

export interface ScreeningPolicy {
  /** The level of each type of finding, on the permission tree's scale from 0 to 4. */
  readonly levels: Readonly<Record<PatternType | EntityType, number>>;
  readonly termLists: TermLists;
  readonly audiences: Readonly<Record<string, Audience>>;
  readonly thresholds: Thresholds;
  /** The node of the permission tree that each label stands for. */
  readonly labelNodes: Readonly<Record<Label, string>>;
}

export const SCREENING_POLICY: PolicyKind<ScreeningPolicy> = {
  name: 'screening',
  defaults: {
    levels: {
      ...{ IP: 1, USCC: 1, PERSON: 1 },
      ...{ PHONE: 2, EMAIL: 2, PLATE: 2, ADDRESS: 2 },
      ...{ CN_ID: 3, CARD: 3, IBAN: 3, SSN: 3, PASSPORT: 3 },
      SECRET: 4,
    },
    termLists: {},
    audiences: {
      user: { redactFrom: 2, types: { SECRET: 'block' } },
      cloud_model: { redactFrom: 1, blockFrom: 4 },
      third_party: { redactFrom: 1, blockFrom: 3 },
    },
    thresholds: { lowPercent: 50, highPercent: 85 },
    labelNodes: Object.fromEntries(LABELS.map((label) => [label, `documents.${label}`])) as Record<Label, string>,
  },
};
