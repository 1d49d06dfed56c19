import type { Decider, ForeignEvent, Slice, StreamView } from '#core/ledger';
import { type PolicyVersion, restoringPolicy } from '#context/policy';
import { notFound, Refusal } from '#core/refusal';
import type { FindingType, FindingKind, FindingCount } from './findings.js';
import { type Label, LABELS, SCREENING_POLICY, type ScreeningPolicy, type Thresholds, TOP_LEVEL } from './policy.js';
import type { Layer, ModelReport } from './verdict.js';

/** Each item has a stream of its own, so that labelling a large folder contends with nothing. */
export const ITEM_STREAMS = 'item-';

/** These types are backed by a checksum, an issuer's prefix or a fixed form, so a finding is rarely false. */
const STRONG_TYPES: readonly FindingType[] = ['SECRET', 'CN_ID', 'CARD', 'IBAN', 'SSN'];

export const WAITING_REASONS = ['model_unsure', 'model_failed', 'model_timed_out', 'unreadable', 'too_long'] as const;
type WaitingReason = (typeof WAITING_REASONS)[number];

/** What the rules and the model found in an item. */
export interface Evidence {
  readonly findings: readonly FindingCount[];
  readonly model?: ModelReport;
  /** Why part of the item was not examined. */
  readonly gap?: 'unreadable' | 'too_long';
}

export interface Assessment {
  /** The label in force. It is `restricted` while the item waits for a reviewer. */
  readonly label: Label;
  readonly decidedBy: Exclude<Layer, 'task_values'>;
  readonly layers: readonly Layer[];
  readonly waiting?: WaitingReason;
  readonly suggested?: Label;
}

interface ItemIdentity {
  /** The caller's name for the item, sealed, since a file's name can be personal. */
  readonly sealedName: string;
  /** A digest of the content, under the organisation's key. */
  readonly digest: string;
  /** A digest of the rules, settings and model that the item was labelled with. */
  readonly method: string;
}

type ItemLabelled = { readonly type: 'ItemLabelled' } & ItemIdentity & Evidence & Assessment;

interface LabelReviewed {
  readonly type: 'LabelReviewed';
  readonly label: Label;
  readonly digest: string;
}

export type LabelEvent = ItemLabelled | LabelReviewed;
export type Item = Omit<ItemLabelled, 'type'> & { readonly labelledAt: number };

export const itemSlice: Slice<{ item?: Item }, LabelEvent | ForeignEvent> = {
  name: 'labels',
  version: 1,
  streams: ITEM_STREAMS,
  initial: () => ({}),
  evolve(state, event, labelledAt) {
    if (event.type === 'ItemLabelled') {
      const { type, ...item } = event;
      state.item = { ...item, labelledAt };
    } else if (event.type === 'LabelReviewed' && state.item) {
      const { waiting, suggested, ...item } = state.item;
      const layers = [...new Set<Layer>([...item.layers, 'person'])];
      state.item = { ...item, label: event.label, decidedBy: 'person', layers, labelledAt };
    }
  },
};

export const itemOf = (stream: StreamView): Item | undefined => stream.state(itemSlice).item;

/** A strong finding makes its item `restricted`. From level 3, as for a passport, any other label would be too open. */
export const isStrong = ({ type, level }: FindingKind): boolean =>
  STRONG_TYPES.includes(type) || level >= TOP_LEVEL - 1;

const stricter = (a: Label, b: Label): Label => (LABELS.indexOf(b) > LABELS.indexOf(a) ? b : a);

function labelOfFinding({ type, level }: FindingKind): Label {
  if (level < 2) return 'internal';
  return type === 'TERM' ? 'confidential' : 'personal';
}

/** Rules, then the model, then a person. The model can raise the rules' label and never lower it. */
export function assess({ findings, model, gap }: Evidence, { lowPercent, highPercent }: Thresholds): Assessment {
  const layers: Layer[] = gap === 'unreadable' ? [] : model && !model.failure ? ['rules', 'model'] : ['rules'];
  if (findings.some(isStrong)) return { label: 'restricted', decidedBy: 'rules', layers };
  const byRules = findings.map(labelOfFinding).reduce(stricter, 'internal');
  const meanings = model?.meanings ?? [];
  const sure = meanings.filter(({ percent }) => percent !== null && percent >= highPercent);
  const likely = meanings.filter(({ percent }) => percent === null || percent >= lowPercent);
  const label = sure.map(({ category }): Label => category).reduce(stricter, byRules);
  const suggested = likely.map(({ category }): Label => category).reduce(stricter, byRules);
  // In a long text, a doubt about one passage matters only if it could raise what another has settled.
  const isUnsure = sure.length === 0 ? likely.length > 0 : suggested !== label;
  const waiting = gap ?? model?.failure ?? (isUnsure ? 'model_unsure' : undefined);
  if (waiting)
    return { label: 'restricted', decidedBy: 'rules', layers, waiting, suggested: gap ? undefined : suggested };
  return { label, decidedBy: label === byRules ? 'rules' : 'model', layers };
}

/** Whether labelling the same content in the same way would tell anything new. A person's label stands for its content. */
export function isSettled(item: Item | undefined, { digest, method }: Omit<ItemIdentity, 'sealedName'>): boolean {
  if (item?.digest !== digest) return false;
  return item.decidedBy === 'person' || (item.method === method && !item.model?.failure);
}

export const labelItem: Decider<
  ItemIdentity & Evidence & { readonly policy: PolicyVersion<ScreeningPolicy> },
  ItemLabelled
> = {
  name: 'LabelItem',
  restore: restoringPolicy(SCREENING_POLICY),
  decide(stream, { policy, ...input }) {
    if (isSettled(itemOf(stream), input)) return [];
    return [{ type: 'ItemLabelled', ...input, ...assess(input, policy.document.thresholds) }];
  },
};

export const reviewLabel: Decider<Omit<LabelReviewed, 'type'>, LabelReviewed> = {
  name: 'ReviewLabel',
  decide(stream, { label, digest }) {
    const item = itemOf(stream);
    if (!item) return notFound('item');
    if (item.digest !== digest)
      return new Refusal('conflict', 'item_changed', 'The item has changed since you saw it. Look at it again.');
    return item.decidedBy === 'person' && item.label === label ? [] : [{ type: 'LabelReviewed', label, digest }];
  },
};

/** `stamp` stands for content that cannot be read as text, and changes when it does. */
export type Content =
  { readonly text: string } | { readonly gap: NonNullable<Evidence['gap']>; readonly stamp: string };
