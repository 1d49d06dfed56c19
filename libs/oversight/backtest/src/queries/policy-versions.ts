import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ChangeAccessPolicy, MoveAccessPolicy } from '#access/consent';
import { type Page, paged, type PageRequest } from '#core/database';
import { Directory } from '#context/directory';
import { EventLog } from '#core/event-log';
import type { Actor, Origin } from '#core/ledger';
import {
  type Change,
  diff,
  invalidPolicy,
  lastTurn,
  MovePolicy,
  noCandidate,
  noPolicy,
  type PastVersion,
  PolicyHistory,
  PublishPolicy,
  type Rollout,
  type Step,
  type Turn,
  type VersionStatus,
} from '#context/policy';
import { notFound, Refusal } from '#core/refusal';
import { toIso } from '#core/time';
import type { BacktestPlan } from '../backtest.js';
import { TRIALS, type TriedKind } from '../trials.js';

export interface TurnView extends Pick<Turn, 'status' | 'rollout' | 'traceId'> {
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
  readonly history: readonly TurnView[];
}

export interface VersionDetail extends VersionView {
  readonly document: object;
  /** From its base. */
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

export interface Precondition {
  readonly ifVersion?: readonly number[];
}

export interface Staging extends Precondition {
  /** Each replaces its namesake in the version in force. Without them, the candidate stays as it is. */
  readonly sections?: object;
  /** Without one, the candidate runs in shadow. */
  readonly rollout?: Partial<Rollout>;
}

/** The way of a policy change: check a draft, try it, put it in force, take it back. It answers from the log itself. */
@Injectable()
export class PolicyVersions {
  constructor(
    private readonly log: EventLog,
    private readonly directory: Directory,
    private readonly commands: CommandBus,
  ) {}

  async status(kind: TriedKind): Promise<PolicyStatus> {
    const { history, inForce } = await this.read(kind);
    const candidate = history.candidate(kind);
    // After a rollback, the version before is the one that was just taken back.
    let origin: PastVersion | undefined = inForce;
    while (origin?.restores !== undefined) origin = history.find(kind, origin.restores);
    const rollbackVersion = candidate && lastTurn(candidate).rollout ? inForce.version : (origin?.base ?? null);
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
    const errors = TRIALS[kind].faultsOf(draft);
    const warnings = errors.length > 0 ? [] : TRIALS[kind].warningsOf(draft, inForce.document);
    const changes = diff(inForce.document, draft);
    return { baseVersion: inForce.version, valid: errors.length === 0, errors, warnings, changes };
  }

  async planOfDraft(kind: TriedKind, sections: object): Promise<BacktestPlan> {
    return { kind, document: checked(kind, (await this.read(kind)).inForce, sections) };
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
    return { kind, document: candidate.document, afterPosition: candidate.turns[0].position };
  }

  /** Puts a draft in force for everyone at once. */
  async apply(kind: TriedKind, sections: object, { ifVersion }: Precondition, origin: Origin): Promise<PolicyStatus> {
    if (kind === 'access')
      await this.commands.execute(new ChangeAccessPolicy({ replace: sections, ifVersion }, origin));
    else await this.commands.execute(new PublishPolicy({ kind: TRIALS[kind].kind, sections, ifVersion }, origin));
    return this.status(kind);
  }

  async stage(
    kind: TriedKind,
    { sections, rollout: chosen, ifVersion }: Staging,
    origin: Origin,
  ): Promise<PolicyStatus> {
    const rollout = chosen && this.rolloutOf(chosen);
    const { inForce } = await this.read(kind);
    const document = sections && checked(kind, inForce, sections);
    // The draft takes the sections that it lacks from this version, so it may not land on a later one.
    const expected = ifVersion?.filter((version) => version === inForce.version) ?? [inForce.version];
    return this.move(kind, { action: 'stage', document, rollout }, { ifVersion: expected }, origin);
  }

  withdraw(kind: TriedKind, origin: Origin): Promise<PolicyStatus> {
    return this.move(kind, { action: 'withdraw' }, {}, origin);
  }

  promote(kind: TriedKind, version: number, origin: Origin): Promise<PolicyStatus> {
    return this.move(kind, { action: 'promote', version }, {}, origin);
  }

  /** Everyone is then under that version's rules, so it also ends a trial. */
  async rollBack(kind: TriedKind, version: number, precondition: Precondition, origin: Origin): Promise<PolicyStatus> {
    const { document, turns } = getVersion((await this.read(kind)).history, kind, version);
    if (!turns.some(({ status }) => status === 'in_force'))
      throw new Refusal('conflict', 'never_in_force', `Version ${version} was never in force, so it is no way back.`);
    return this.move(kind, { action: 'roll_back', version, document }, precondition, origin);
  }

  /** A misspelt agent would make a trial that never runs, and looks as if it had passed. */
  private rolloutOf({ agents = [], percent = 0 }: Partial<Rollout>): Rollout {
    const unknown = agents.find((agentId) => !this.directory.agents.current.has(agentId));
    if (unknown !== undefined) throw new Refusal('unprocessable', 'agent_unknown', `There is no agent ${unknown}.`);
    if (agents.length === 0 && percent === 0)
      throw new Refusal('invalid', 'empty_rollout', 'The rollout covers nobody. For shadow, leave it out.');
    return { agents: [...new Set(agents)], percent };
  }

  private async move(kind: TriedKind, step: Step, { ifVersion }: Precondition, origin: Origin): Promise<PolicyStatus> {
    const move = { kind, ...step, ifVersion };
    await this.commands.execute(kind === 'access' ? new MoveAccessPolicy(move, origin) : new MovePolicy(move, origin));
    return this.status(kind);
  }

  private async read(kind: TriedKind): Promise<{ history: PolicyHistory; inForce: PastVersion }> {
    const history = await PolicyHistory.read(this.log);
    const inForce = history.inForce(kind);
    if (!inForce) throw noPolicy(kind);
    return { history, inForce };
  }
}

function getVersion(history: PolicyHistory, kind: TriedKind, version: number): PastVersion {
  const found = history.find(kind, version);
  if (!found) throw notFound('policy_version');
  return found;
}

function checked(kind: TriedKind, inForce: PastVersion, sections: object): object {
  const draft = { ...inForce.document, ...sections };
  const faults = TRIALS[kind].faultsOf(draft);
  if (faults.length > 0) throw invalidPolicy(faults);
  return draft;
}

function viewOf(past: PastVersion): VersionView {
  const { version, base: baseVersion, restores, turns } = past;
  const { status, rollout } = lastTurn(past);
  const history = turns.map(({ position, at, ...turn }) => ({ ...turn, at: toIso(at) }));
  return { version, status, rollout, baseVersion, restores, createdAt: toIso(turns[0].at), history };
}
