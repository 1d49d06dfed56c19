import { isVoid, type RestoreFacts } from '#context/directory';
import { type Immutable, type StreamView, userKeyOfId } from '#core/ledger';
import type { PolicyVersion } from '#context/policy';
import { Refusal } from '#core/refusal';
import {
  findTask,
  isInScope,
  isWithin,
  ORGANISATION_KEY,
  rootIdOf,
  type Task,
  type TaskClaim,
  unendedTask,
  agentsBlocked,
} from '#context/tasks';
import type {
  Approver,
  Requester,
  ConsentRequest,
  Denied,
  Recipient,
  RefusalCode,
  Released,
  Terms,
  Want,
} from './events.js';
import { contains, type DateRange, formKey, intersection, offers } from './forms.js';
import { type AccessPolicy, HIGHEST_LEVEL, type Traits } from './policy.js';
import { consentSlice, type HeldGrant, isSpent, type OpenRequest, QUESTION_WINDOW_MS } from './state.js';
import { type Asker, type Ruling, PermissionTree, treeOf } from './tree.js';

/** Raise this version when the same facts would be decided differently. */
export const CONSENT_RULES_VERSION = 1;

export const MAX_QUESTIONS_PER_FIELD = 4;
const STRONG_FROM_LEVEL = 2;

export interface ConsentFacts extends RestoreFacts {
  readonly rules: number;
  readonly policy: PolicyVersion<AccessPolicy>;
}

type Override = Extract<Ruling, { code: 'allowed_by_override' }>;

export interface Permitted extends Omit<Released, 'records'> {
  readonly outcome: 'permitted';
  readonly sensitive: boolean;
  readonly overrides: readonly Override[];
}

export interface Unconsented extends Terms {
  readonly outcome: 'ask';
  readonly approver: Approver;
}

type Refused = Denied & { readonly outcome: 'refused' };
export type Verdict = Permitted | Unconsented | Refused;

export function termsOf({ field, operation, form }: Want, { level, reversible, maxUseSeconds }: Traits): Terms {
  const irreversible = operation !== 'read' && !reversible;
  const strong = irreversible || level >= STRONG_FROM_LEVEL;
  return { field, operation, form, level, strong, once: irreversible || level === HIGHEST_LEVEL, maxUseSeconds };
}

export function refused({ field, operation, form }: Want, code: RefusalCode, rule?: Denied['rule']): Refused {
  return { outcome: 'refused', field, operation, form, code, rule };
}

/** Decides what one task may have, at one revision of its stream. */
export class TaskPermissions {
  readonly tree: PermissionTree;
  readonly requester: Requester;
  /** The task, then each task above it. All have to be allowed, so that a sub-task can only narrow access. */
  readonly askers: readonly Asker[];
  private readonly stopped: RefusalCode | undefined;

  private constructor(
    private readonly stream: StreamView,
    private readonly facts: ConsentFacts,
    readonly task: Task,
    { agents }: TaskClaim,
  ) {
    const { taskId, purpose } = task;
    const { id: agentId, model, vendor } = agents[0];
    this.tree = treeOf(facts.policy);
    this.requester = { taskId, purpose, recipient: { agentId, model, vendor } };
    this.askers = [task, ...task.ancestors.map((id) => findTask(stream, id))].map((each) => ({
      agentId: each?.agentId ?? '',
      roles: agents.find(({ id }) => id === each?.agentId)?.roles ?? [],
      purpose,
      mounts: each?.mounts,
    }));
    const stop = agentsBlocked(stream, agents);
    this.stopped = stop && (stop.code === 'user_frozen' ? 'user_frozen' : 'agent_disabled');
  }

  static of(stream: StreamView, claim: TaskClaim, facts: ConsentFacts): TaskPermissions | Refusal {
    const task = unendedTask(stream, claim);
    return task instanceof Refusal ? task : new TaskPermissions(stream, facts, task, claim);
  }

  verdict(want: Want, range: DateRange): Verdict {
    const { field, operation, form } = want;
    if (this.stopped) return refused(want, this.stopped);
    const overrides: Override[] = [];
    for (const asker of this.askers) {
      const ruling = this.tree.check(asker, field, operation);
      if (!ruling.allowed) return refused(want, ruling.code, ruling.rule);
      if (ruling.code === 'allowed_by_override') overrides.push(ruling);
    }
    const node = this.tree.node(field);
    if (!node) return refused(want, 'unknown_node');
    if (node.children.length > 0) return refused(want, 'not_a_field');
    if (!isInScope(this.task, field)) return refused(want, 'outside_task');
    if (node.traits.owner === 'user' && userKeyOfId(this.task.taskId) === ORGANISATION_KEY)
      return refused(want, 'no_data_subject');
    if (!offers(node.spec, form)) return refused(want, 'form_not_offered');

    const terms = termsOf(want, node.traits);
    const approver = this.approverOf(terms, node.traits, overrides.length > 0);
    const grant = approver && this.grantFor(terms, approver, range);
    const metered = form.kind === 'answer' && !grant?.raw && !this.wasAsked(want);
    if (metered && this.questionsOn(field).length >= MAX_QUESTIONS_PER_FIELD)
      return refused(want, 'too_many_questions');
    if (approver && !grant)
      return this.wasTurnedDown(want) ? refused(want, 'consent_declined') : { outcome: 'ask', ...terms, approver };
    return {
      outcome: 'permitted',
      field,
      operation,
      form,
      level: terms.level,
      metered: metered || undefined,
      grantId: grant?.grantId,
      range: grant?.range ?? range,
      sensitive: terms.strong || overrides.length > 0,
      overrides,
    };
  }

  get openRequests(): Immutable<OpenRequest>[] {
    return [...this.stream.state(consentSlice).requests.values()].filter(
      ({ expiresAt, raisedAt }) => this.stream.now < expiresAt && !isVoid(raisedAt, this.facts),
    );
  }

  /** The open request whose approval would permit this. */
  requestFor(want: Unconsented, range: DateRange): Immutable<OpenRequest> | undefined {
    return this.openRequests.find(
      (request) =>
        isWithin(this.task, request.taskId) &&
        this.isFor(request, want.approver) &&
        contains(request.range, range) &&
        request.items.some((item) => covers(item, want)),
    );
  }

  /** Undefined when the policy approves by itself. */
  private approverOf({ level, strong, form }: Terms, { owner }: Traits, overridden: boolean): Approver | undefined {
    const rawToCloud = form.kind === 'raw' && this.requester.recipient.model === 'cloud';
    if (owner === 'user') return level > 0 || strong || rawToCloud || overridden ? 'user' : undefined;
    return strong || (level > 0 && rawToCloud) ? 'reviewer' : undefined;
  }

  private isFor(consent: ConsentRequest, approver: Approver): boolean {
    const { purpose, recipient } = this.requester;
    return consent.approver === approver && consent.purpose === purpose && reaches(consent.recipient, recipient);
  }

  /** Finds the newest grant that covers the terms. Today's limits apply too, since the tree may have been tightened. */
  private grantFor(
    terms: Terms,
    approver: Approver,
    wanted: DateRange,
  ): { grantId: string; range: DateRange; raw: boolean } | undefined {
    const { now } = this.stream;
    const serves = (grant: Immutable<HeldGrant>): boolean =>
      (grant.standing || isWithin(this.task, grant.taskId)) &&
      this.isFor(grant, approver) &&
      !isVoid(grant.grantedAt, this.facts) &&
      (approver === 'reviewer' || !terms.strong || grant.factor !== undefined) &&
      contains(grant.asked, wanted);
    for (const grant of [...this.stream.state(consentSlice).grants.values()].reverse()) {
      const range = serves(grant) ? intersection(grant.range, wanted) : undefined;
      const item = range && grant.items.find((own) => covers(own, terms));
      if (item && !isSpent(grant, item, now) && !isSpent(grant, item, now, terms))
        return { grantId: grant.grantId, range, raw: item.form.kind === 'raw' };
    }
    return undefined;
  }

  /** A task that was refused raw values may still ask for less. One that was refused less may not ask again. */
  private wasTurnedDown({ field, operation, form }: Want): boolean {
    const isRefused = (item: Want): boolean =>
      item.field === field && item.operation === operation && (form.kind === 'raw' || item.form.kind !== 'raw');
    return this.stream
      .state(consentSlice)
      .turnedDown.some(({ rootTaskId, items }) => rootTaskId === rootIdOf(this.task) && items.some(isRefused));
  }

  private questionsOn(field: string): string[] {
    return this.stream
      .state(consentSlice)
      .questions.filter((asked) => asked.field === field && asked.askedAt + QUESTION_WINDOW_MS > this.stream.now)
      .map(({ key }) => key);
  }

  private wasAsked({ field, form }: Want): boolean {
    return this.questionsOn(field).includes(formKey(form));
  }
}

function covers(given: Want, { field, operation, form }: Want): boolean {
  const isEnough = given.form.kind === 'raw' || formKey(given.form) === formKey(form);
  return given.field === field && given.operation === operation && isEnough;
}

/** A consent names where the data goes, so it does not follow an agent to the cloud or to another vendor. */
function reaches(agreed: Recipient, actual: Recipient): boolean {
  const isSameModel = agreed.model === actual.model && agreed.vendor === actual.vendor;
  return agreed.agentId === actual.agentId && (isSameModel || actual.model === 'local');
}
