import { Injectable } from '@nestjs/common';
import { type Page, paged, type PageRequest } from '#core/database';
import { EventLog } from '#core/event-log';
import type { Actor } from '#core/ledger';
import {
  type Change,
  diff,
  invalidPolicy,
  latestStatus,
  noCandidate,
  noPolicy,
  type PastVersion,
  PolicyHistory,
  type Rollout,
  type StatusChange,
  type VersionStatus,
} from '#context/policy';
import { notFound } from '#core/refusal';
import { toIso } from '#core/time';
import type { BacktestPlan } from '../backtest.js';
import { POLICY_TESTERS, type TriedKind } from '../policy-testers.js';

export interface StatusChangeView extends Pick<StatusChange, 'status' | 'rollout' | 'traceId'> {
  readonly at: string;
  readonly actor: readonly Actor[];
}

export interface VersionView {
  readonly version: number;
  readonly status: VersionStatus;
  readonly rollout?: Rollout;
  readonly baseVersion?: number;
  readonly restores?: number;
  readonly createdAt: string;
  /** Oldest first. */
  readonly history: readonly StatusChangeView[];
}

export interface VersionDetail extends VersionView {
  readonly document: object;
  /** What it changed in its base version. */
  readonly changes: readonly Change[];
}

export interface PolicyStatus {
  readonly kind: TriedKind;
  readonly inForce: VersionView;
  readonly candidate: VersionView | null;
  /** Where a rollback would usually go: out of a rollout, or to the version before the last change. */
  readonly rollbackVersion: number | null;
}

export interface DraftReview {
  readonly baseVersion: number;
  readonly valid: boolean;
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  readonly changes: readonly Change[];
}

/** Shows a policy's versions, reviews drafts and plans backtests. It reads the log itself, so it never lags. */
@Injectable()
export class PolicyVersions {
  constructor(private readonly log: EventLog) {}

  async status(kind: TriedKind): Promise<PolicyStatus> {
    const { history, inForce } = await this.read(kind);
    const candidate = history.candidate(kind);
    // After a rollback, the version before is the one that was just taken back.
    let origin: PastVersion | undefined = inForce;
    while (origin?.restores !== undefined) origin = history.find(kind, origin.restores);
    const rollbackVersion = candidate && latestStatus(candidate).rollout ? inForce.version : (origin?.base ?? null);
    return { kind, inForce: viewOf(inForce), candidate: candidate ? viewOf(candidate) : null, rollbackVersion };
  }

  /** Newest first. */
  async versions(kind: TriedKind, request: PageRequest): Promise<Page<VersionView>> {
    const all = (await this.read(kind)).history.of(kind);
    const before = (after: number, limit: number): VersionView[] =>
      all
        .slice(0, Math.max(0, after - 1))
        .slice(-limit)
        .reverse()
        .map(viewOf);
    return paged<VersionView, number>(request, all.length + 1, ({ version }) => version, before);
  }

  /** The one in force by default. */
  async version(kind: TriedKind, version?: number): Promise<VersionDetail> {
    const { history, inForce } = await this.read(kind);
    const found = getVersion(history, kind, version ?? inForce.version);
    const base = history.find(kind, found.base ?? found.version) ?? found;
    return { ...viewOf(found), document: found.document, changes: diff(base.document, found.document) };
  }

  async review(kind: TriedKind, sections: object): Promise<DraftReview> {
    const { inForce } = await this.read(kind);
    const draft = { ...inForce.document, ...sections };
    const errors = POLICY_TESTERS[kind].faultsOf(draft);
    const warnings = errors.length > 0 ? [] : POLICY_TESTERS[kind].warningsOf(draft, inForce.document);
    const changes = diff(inForce.document, draft);
    return { baseVersion: inForce.version, valid: errors.length === 0, errors, warnings, changes };
  }

  async planOfDraft(kind: TriedKind, sections: object): Promise<BacktestPlan> {
    return { kind, document: validDraft(kind, (await this.read(kind)).inForce, sections) };
  }

  async planOfVersion(kind: TriedKind, version: number): Promise<BacktestPlan> {
    return { kind, document: getVersion((await this.read(kind)).history, kind, version).document };
  }

  /**
   * A decision is a function of the log, so the candidate's shadow is a backtest from the moment that it was staged. No
   * request has to decide twice, and none is missed when an instance is down.
   */
  async planOfShadow(kind: TriedKind): Promise<BacktestPlan> {
    const candidate = (await this.read(kind)).history.candidate(kind);
    if (!candidate) throw noCandidate();
    return { kind, document: candidate.document, afterPosition: candidate.statusChanges[0].position };
  }

  async read(kind: TriedKind): Promise<{ history: PolicyHistory; inForce: PastVersion }> {
    const history = await PolicyHistory.read(this.log);
    const inForce = history.inForce(kind);
    if (!inForce) throw noPolicy(kind);
    return { history, inForce };
  }
}

export function getVersion(history: PolicyHistory, kind: TriedKind, version: number): PastVersion {
  const found = history.find(kind, version);
  if (!found) throw notFound('policy_version');
  return found;
}

/** The version in force with these sections replaced. It refuses a draft that could not be published. */
export function validDraft(kind: TriedKind, inForce: PastVersion, sections: object): object {
  const draft = { ...inForce.document, ...sections };
  const faults = POLICY_TESTERS[kind].faultsOf(draft);
  if (faults.length > 0) throw invalidPolicy(faults);
  return draft;
}

function viewOf(past: PastVersion): VersionView {
  const { version, base: baseVersion, restores, statusChanges } = past;
  const { status, rollout } = latestStatus(past);
  const history = statusChanges.map(({ position, at, ...change }) => ({ ...change, at: toIso(at) }));
  return { version, status, rollout, baseVersion, restores, createdAt: toIso(statusChanges[0].at), history };
}
