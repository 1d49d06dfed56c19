import { byPosition } from '#access/detector';
import type { Decider } from '#core/ledger';
import { type PolicyVersion, restoringPolicy } from '#context/policy';
import { Refusal } from '#core/refusal';
import { type TaskRef, unendedTask } from '#context/tasks';
import type { Finding, FindingKind, FindingCount } from './findings.js';
import {
  type Action,
  ACTIONS,
  type Audience,
  type Category,
  SCREENING_POLICY,
  type ScreeningPolicy,
} from './policy.js';

export const LAYERS = ['rules', 'task_values', 'model', 'person'] as const;
export type Layer = (typeof LAYERS)[number];

export interface Meaning {
  readonly category: Category;
  /** Null where the model gives no probabilities. That counts as unsure, whatever the thresholds. */
  readonly percent: number | null;
}

/** What the model said, or why it said nothing. */
export interface ModelReport {
  readonly name: string;
  /** What the model was asked to do. */
  readonly jobs: readonly ('entities' | 'meaning')[];
  /** The best confidence of each category that some part of the text was put in. */
  readonly meanings?: readonly Meaning[];
  readonly failure?: 'model_failed' | 'model_timed_out';
}

interface ScreeningInput extends TaskRef {
  readonly screeningId: string;
  readonly audience: string;
  /** A digest of the text under its owner's key, with which a holder of both can show what was screened. */
  readonly digest: string;
  readonly findings: readonly FindingCount[];
  readonly model?: ModelReport;
  readonly policy: PolicyVersion<ScreeningPolicy>;
  readonly detector: number;
}

export interface OutputScreened extends Pick<
  ScreeningInput,
  'taskId' | 'screeningId' | 'audience' | 'digest' | 'model'
> {
  readonly type: 'OutputScreened';
  readonly verdict: Action;
  /** The layers that ran to the end. */
  readonly layers: readonly Layer[];
  readonly findings: readonly (FindingCount & { readonly action: Action })[];
  /** Why the text is blocked. */
  readonly reasons: readonly BlockReason[];
}

export const BLOCK_MESSAGES = {
  restricted_content: 'The text holds something that this audience may not get, even in part.',
  restricted_category: 'The text is about something that this audience may not get.',
  model_missing: 'This audience is screened by meaning, and no model of meaning is configured.',
  model_failed: 'The local model failed, so the text could not be checked.',
  model_timed_out: 'The local model did not answer in time, so the text could not be checked.',
} as const;
type BlockReason = keyof typeof BLOCK_MESSAGES;

export function audienceOf({ audiences }: ScreeningPolicy, name: string): Audience | Refusal {
  const audience = Object.hasOwn(audiences, name) ? audiences[name] : undefined;
  const known = Object.keys(audiences).join(', ');
  return (
    audience ?? new Refusal('unprocessable', 'unknown_audience', `The screening policy's audiences are: ${known}.`)
  );
}

export function actionFor({ type, level }: FindingKind, { types, redactFrom, blockFrom }: Audience): Action {
  return (
    types?.[type] ??
    (level >= (blockFrom ?? Infinity) ? 'block' : level >= (redactFrom ?? Infinity) ? 'redact' : 'allow')
  );
}

/** The strictest action of any finding decides. The model only adds findings and reasons, so it can only tighten. */
export const screenOutput: Decider<ScreeningInput, OutputScreened> = {
  name: 'ScreenOutput',
  restore: restoringPolicy(SCREENING_POLICY),
  decide(stream, input) {
    const { taskId, screeningId, digest, model, policy } = input;
    // An ended task's fingerprints are gone, so nothing can be said of its output.
    const task = unendedTask(stream, input);
    if (task instanceof Refusal) return task;
    const audience = audienceOf(policy.document, input.audience);
    if (audience instanceof Refusal) return audience;
    const findings = input.findings.map((finding) => ({ ...finding, action: actionFor(finding, audience) }));
    const isBlocked = ({ category, percent }: Meaning): boolean =>
      (percent ?? Infinity) >= policy.document.thresholds.lowPercent &&
      audience.blockCategories?.includes(category) === true;
    const reasons: BlockReason[] = [];
    if (findings.some(({ action }) => action === 'block')) reasons.push('restricted_content');
    if (model?.meanings?.some(isBlocked)) reasons.push('restricted_category');
    if (audience.blockCategories?.length && !model?.jobs.includes('meaning')) reasons.push('model_missing');
    if (model?.failure) reasons.push(model.failure);
    const strictest = ACTIONS.findLast((action) => findings.some((finding) => finding.action === action));
    const verdict = reasons.length > 0 ? 'block' : (strictest ?? 'allow');
    const layers: Layer[] = model && !model.failure ? ['rules', 'task_values', 'model'] : ['rules', 'task_values'];
    const subject = { taskId, screeningId, audience: input.audience, digest };
    return [{ type: 'OutputScreened', ...subject, verdict, layers, findings, reasons, model }];
  },
};

/** Findings that overlap or touch become one mark, named after the first. */
export function redact(text: string, findings: readonly Finding[]): string {
  let redacted = '';
  let copied = 0;
  for (const { type, start, end } of findings.toSorted(byPosition)) {
    if (start > copied || copied === 0) redacted += `${text.slice(copied, start)}[${type}]`;
    copied = Math.max(copied, end);
  }
  return redacted + text.slice(copied);
}
