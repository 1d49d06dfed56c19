import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Caller } from '#context/identity';
import { Refusal } from '#core/refusal';
import { Labels } from '#access/screening';
import { TaskContext } from '#context/tasks';
import { LedgerCommand } from '#core/features';
import { rawWant, type RefusalCode, type Want } from '../domain/events.js';
import { fieldsOf, MAX_FIELDS_PER_ACCESS } from '../domain/fields.js';
import type { DateRange } from '../domain/forms.js';
import type { LabelledDocument } from '../domain/plan.js';
import type { Operation } from '../domain/policy.js';
import { REFUSAL_MESSAGES } from '../domain/refusal-messages.js';
import { wantKey } from '../domain/state.js';
import { AccessPolicies } from '../queries/access-policies.js';
import { documentRecordId } from '../queries/accesses.js';
import { actingTask } from '../queries/acting-task.js';
import { type PendingConsent, pendingConsentOf } from '../queries/consent-views.js';
import { AccessAuthorizer } from './authorizer.js';

/** Each label goes into the access event, which has to fit in an append. */
const MAX_LABELS = 1_000;

interface InTask {
  /** Names the task, for a caller without a task token. */
  readonly taskId?: string;
  /** With a reason, a missing consent is asked for rather than refused. */
  readonly reason?: string;
}

export interface Check {
  readonly node: string;
  readonly operation?: Operation;
}

/** `from` and `to` limit the answer to the dates that the grant covers. */
export interface CheckResult extends Required<Check>, DateRange {
  readonly allowed: boolean;
  readonly code?: RefusalCode;
  readonly message?: string;
  readonly grantId?: string;
}

export interface CheckResults extends PendingConsent {
  readonly results: CheckResult[];
}

export interface DocumentToFilter {
  readonly id: string;
  /** These add to the document's label from screening, which the caller cannot take away. */
  readonly labels?: readonly string[];
  /** The host's id of the user whom it is about. */
  readonly subject?: string;
}

export interface FilterResult extends PendingConsent {
  /** Ids, in the order given. */
  readonly allowed: readonly string[];
  readonly withheld: readonly { readonly id: string; readonly code: RefusalCode }[];
}

/** For a service that holds its own data. A yes is recorded as an access and uses the grant, as a read would. */
export class CheckAccess extends LedgerCommand<InTask & { checks: readonly Check[] }, CheckResults, Caller> {}

@CommandHandler(CheckAccess)
export class CheckAccessHandler implements ICommandHandler<CheckAccess> {
  constructor(
    private readonly authorizer: AccessAuthorizer,
    private readonly tasks: TaskContext,
  ) {}

  async execute({ input: request, caller }: CheckAccess): Promise<CheckResults> {
    const asked = request.checks.map(({ node, operation }) => rawWant(node, operation));
    const wants = [...new Map(asked.map((want) => [wantKey(want), want])).values()];
    const task = await actingTask(this.tasks, caller, request.taskId);
    const { released, denied, requests } = await this.authorizer.authorize(task, {
      via: 'check',
      reason: request.reason,
      sent: request,
      subject: () => ({ wants, range: {} }),
    });
    const results = asked.map((want): CheckResult => {
      const isIt = (item: Want): boolean => wantKey(item) === wantKey(want);
      const check = { node: want.field, operation: want.operation };
      const given = released.find(isIt);
      if (given) return { ...check, allowed: true, grantId: given.grantId, ...given.range };
      const code = denied.find(isIt)?.code ?? 'consent_required';
      return { ...check, allowed: false, code, message: REFUSAL_MESSAGES[code] };
    });
    return { results, ...pendingConsentOf(requests) };
  }
}

export class FilterDocuments extends LedgerCommand<
  InTask & { documents: readonly DocumentToFilter[] },
  FilterResult,
  Caller
> {}

@CommandHandler(FilterDocuments)
export class FilterDocumentsHandler implements ICommandHandler<FilterDocuments> {
  constructor(
    private readonly authorizer: AccessAuthorizer,
    private readonly tasks: TaskContext,
    private readonly policies: AccessPolicies,
    private readonly labels: Labels,
  ) {}

  async execute({ input: request, caller }: FilterDocuments): Promise<FilterResult> {
    const { documents, reason } = request;
    if (new Set(documents.map(({ id }) => id)).size < documents.length)
      throw new Refusal('invalid', 'invalid_request', 'Two documents have the same id.');
    const task = await actingTask(this.tasks, caller, request.taskId);
    const tree = this.policies.treeFor(task.party);
    const stored = await this.labels.nodesOf(documents.map(({ id }) => id));
    const named = documents.map(({ id, labels = [], subject }, index): LabelledDocument & { id: string } => ({
      id,
      record: documentRecordId(task.owner, id),
      labels: fieldsOf(labels.concat(stored[index] ?? []), tree),
      subject: subject === undefined ? 'none' : subject === task.owner.userId ? 'own' : 'other',
    }));
    const labels = named.flatMap((document) => document.labels);
    if (new Set(labels).size > MAX_FIELDS_PER_ACCESS || labels.length > MAX_LABELS) {
      const message = `The documents' labels may stand for ${MAX_FIELDS_PER_ACCESS} fields, ${MAX_LABELS} times in all. Send fewer at a time.`;
      throw new Refusal('unprocessable', 'too_many_fields', message);
    }
    const labelled = named.map(({ id, ...document }) => document);
    const { released, denied, requests } = await this.authorizer.authorize(task, {
      via: 'filter',
      reason,
      // Not the subjects: another user's id may not be kept under this user's key, out of reach of their erasure.
      sent: { reason, documents: labelled },
      subject: () => ({ documents: labelled, range: {} }),
    });
    const passed = new Set(released.flatMap(({ records }) => records));
    const codes = new Map(denied.flatMap(({ code, records = [] }) => records.map((record) => [record, code])));
    return {
      allowed: named.filter(({ record }) => passed.has(record)).map(({ id }) => id),
      withheld: named
        .filter(({ record }) => !passed.has(record))
        .map(({ id, record }) => ({ id, code: codes.get(record) ?? 'consent_required' })),
      ...pendingConsentOf(requests),
    };
  }
}
