import {
  type BacktestReport,
  type BacktestScope,
  type ChangedDecision,
  type DraftReview,
  type PolicyStatus,
  type Shift,
  TRIED_KINDS,
  type TriedKind,
  type StatusChangeView,
  type VersionDetail,
  type VersionView,
} from '#oversight/backtest';
import { MAX_PAGE_SIZE } from '#core/database';
import { type Change, type Rollout, VERSION_STATUSES, type VersionStatus } from '#context/policy';
import { ApiPropertyOptional } from '@nestjs/swagger';
import { anyObject, id, instant, integer, listOf, nested, Optional, Required } from '#core/validation';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';

const MAX_ROLLOUT_AGENTS = 200;
const SECTIONS = 'Sections of the policy, as in its PUT. Each replaces its namesake in the version in force.';

const versionNumber = integer(1, Number.MAX_SAFE_INTEGER);

/** Its form depends on the kind in the path, so `parseDraft` checks the rest. */
const draft = anyObject;

const AnyValue = (description: string): PropertyDecorator =>
  ApiPropertyOptional({
    description,
    oneOf: [
      { type: 'string' },
      { type: 'number' },
      { type: 'boolean' },
      { type: 'array', items: {} },
      { type: 'object', additionalProperties: true },
    ],
  });

export class PolicyDraft {
  @Required(draft, SECTIONS) document!: object;
}

export class BacktestQuery implements BacktestScope {
  @Optional(instant, 'Inclusive. What came before stays as it happened, and still counts against the limits.')
  from?: number;
  @Optional(instant, 'Exclusive.') to?: number;
  @Optional(id, 'Only this user, with up to 1,000 of their changes.') userId?: string;
  @Optional(integer(1, MAX_PAGE_SIZE), 'How many users to list. 100 by default.') limit?: number;
}

export class BacktestRequest extends BacktestQuery {
  @Optional(draft, SECTIONS) document?: object;
  @Optional(versionNumber, 'In place of `document`: any version, such as the candidate.') version?: number;
}

class RolloutChoice implements Partial<Rollout> {
  @Optional(listOf(id, MAX_ROLLOUT_AGENTS), 'It decides for these agents, whoever the user.') agents?: string[];
  @Optional(integer(0, 100), 'And for this share of users, whichever the agent.') percent?: number;
}

export class PolicyStaging {
  @Optional(draft, `${SECTIONS} Without it, only the rollout changes.`) document?: object;
  @Optional(nested(RolloutChoice), 'Without it, the candidate runs in shadow and decides nothing.')
  rollout?: RolloutChoice;
}

export class VersionChoice {
  @Required(versionNumber) version!: number;
}

export class ValueChange implements Change {
  @Always({ list: 'string' }, 'The keys that lead to the value.') path!: string[];
  @AnyValue('Absent when the value is added.') before?: unknown;
  @AnyValue('Absent when the value is removed.') after?: unknown;
}

export class PolicyReview implements DraftReview {
  @Always('integer', 'The version in force, which it was compared with.') baseVersion!: number;
  @Always('boolean') valid!: boolean;
  @Always({ list: 'string' }) errors!: string[];
  @Always({ list: 'string' }, 'What is allowed, but is often a mistake.') warnings!: string[];
  @Always({ list: ValueChange }) changes!: ValueChange[];
}

class PolicyRollout implements Rollout {
  @Always({ list: 'string' }) agents!: string[];
  @Always('integer') percent!: number;
}

class PolicyTurn implements StatusChangeView {
  @Always(VERSION_STATUSES) status!: VersionStatus;
  @Sometimes(PolicyRollout) rollout?: PolicyRollout;
  @Always('time') at!: string;
  @Always({ list: Actor }) actor!: Actor[];
  @Always('string') traceId!: string;
}

export class PolicyVersionSummary implements VersionView {
  @Always('integer') version!: number;
  @Always(VERSION_STATUSES) status!: VersionStatus;
  @Sometimes(PolicyRollout) rollout?: PolicyRollout;
  @Sometimes('integer', 'The version in force when it was written.') baseVersion?: number;
  @Sometimes('integer', 'For a rollback, the version that it went back to.') restores?: number;
  @Always('time') createdAt!: string;
  @Always({ list: PolicyTurn }, 'Each status that it has had, oldest first.') history!: PolicyTurn[];
}

export class PolicyVersionDetail extends PolicyVersionSummary implements VersionDetail {
  @Always('object') document!: object;
  @Always({ list: ValueChange }, 'From its base.') changes!: ValueChange[];
}

export class PolicyOverview implements PolicyStatus {
  @Always(TRIED_KINDS) kind!: TriedKind;
  @Always(PolicyVersionSummary) inForce!: PolicyVersionSummary;
  @Nullable(PolicyVersionSummary) candidate!: PolicyVersionSummary | null;
  @Nullable('integer', 'Where a rollback would usually go: out of a rollout, or to before the last change.')
  rollbackVersion!: number | null;
}

class BacktestAmount {
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
}

class BacktestOutcomes {
  @Always('string', '`proposal`, `confirmation`, `night_alert`, `refund` or `access`.') decision!: string;
  @Always('string', 'What was decided.') was!: string;
  @Always('string', 'What the draft would decide.') would!: string;
}

class BacktestShift extends BacktestOutcomes implements Shift {
  @Always('integer') count!: number;
  @Always({ list: BacktestAmount }, 'By currency.') totals!: BacktestAmount[];
}

class BacktestChange extends BacktestOutcomes implements ChangedDecision {
  @Always('string', 'Of the payment, the refund or the access.') id!: string;
  @Always('time') at!: string;
  @Always('string') traceId!: string;
  @Always('string') agentId!: string;
  @Always({ list: 'string' }, 'Codes, for what it would be.') reasons!: readonly string[];
  @Sometimes(BacktestAmount) money?: BacktestAmount;
  @Sometimes('string') merchantId?: string;
  @Sometimes('string') field?: string;
}

class BacktestAgent {
  @Always('string') agentId!: string;
  @Always('integer') changed!: number;
}

class BacktestUser {
  @Nullable('string', 'Null for an erased user, and for the organisation.') userId!: string | null;
  @Always('string') stream!: string;
  @Always('integer') changed!: number;
  @Always({ list: BacktestChange }, 'The first 20.') changes!: BacktestChange[];
}

export class Backtest implements Omit<BacktestReport, 'users'> {
  @Always(TRIED_KINDS) kind!: TriedKind;
  @Always('integer', 'The end of the log when it began.') position!: number;
  @Always('integer') events!: number;
  @Always('integer') decisions!: number;
  @Always('integer') changed!: number;
  @Always('integer', 'Commands that could not be decided under the draft, and were taken as they happened.')
  undecided!: number;
  @Always({ list: BacktestShift }, 'Each way in which decisions would change.') shifts!: readonly BacktestShift[];
  @Always({ list: BacktestAgent }) agents!: readonly BacktestAgent[];
  @Always('integer') usersAffected!: number;
  @Always({ list: BacktestUser }, 'Those with the most changes.') users!: BacktestUser[];
}
