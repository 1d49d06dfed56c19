import { Injectable } from '@nestjs/common';
import type { Caller } from '#context/identity';
import { ID_PART_LENGTH } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Labels } from '#access/screening';
import type { Owner } from '#context/tasks';
import { AccessPolicies } from './access-policies.js';
import type { RefusalCode, Want } from './domain/events.js';
import { fieldsOf, MAX_FIELDS_PER_ACCESS } from './domain/fields.js';
import { type DateRange, RAW } from './domain/forms.js';
import type { Labelled } from './domain/plan.js';
import type { Operation } from './domain/policy.js';
import { wantKey } from './domain/state.js';
import { Gate, partyOf } from './gate.js';
import { REFUSAL_MESSAGES } from './refusal-messages.js';
import { type Awaiting, awaitingOf } from './views.js';

/** Each goes into the access event, which has to fit in an append. */
const MAX_LABELS = 1_000;

export interface InTask {
  /** For a caller without a task token. */
  readonly taskId?: string;
  /** With it, a missing consent is asked for. */
  readonly reason?: string;
}

export interface Check {
  readonly node: string;
  readonly operation?: Operation;
}

/** The dates are the only ones that the grant covers. */
export interface CheckResult extends Required<Check>, DateRange {
  readonly allowed: boolean;
  readonly code?: RefusalCode;
  readonly message?: string;
  readonly grantId?: string;
}

export interface Document {
  readonly id: string;
  /** Beside the label that it has from screening, which the caller cannot take away. */
  readonly labels?: readonly string[];
  /** The host's id of the user whom it is about. */
  readonly subject?: string;
}

export interface Filtered extends Awaiting {
  /** Ids, in the order given. */
  readonly allowed: readonly string[];
  readonly withheld: readonly { readonly id: string; readonly code: RefusalCode }[];
}

export function documentRecordId({ key }: Pick<Owner, 'key'>, id: string): string {
  return `doc_${key.digest(`document ${id}`).slice(0, ID_PART_LENGTH)}`;
}

/** For services that hold their own data. A yes is recorded as an access and uses the grant, as a read would. */
@Injectable()
export class Checks {
  constructor(
    private readonly gate: Gate,
    private readonly policies: AccessPolicies,
    private readonly labels: Labels,
  ) {}

  async check(
    request: InTask & { readonly checks: readonly Check[] },
    caller: Caller,
  ): Promise<Awaiting & { readonly results: CheckResult[] }> {
    const asked = request.checks.map(({ node, operation = 'read' }): Want => ({ field: node, operation, form: RAW }));
    const wants = [...new Map(asked.map((want) => [wantKey(want), want])).values()];
    const { released, denied, requests } = await this.gate.pass(await this.gate.seat(caller, request.taskId), {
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
    return { results, ...awaitingOf(requests) };
  }

  async filter(request: InTask & { readonly documents: readonly Document[] }, caller: Caller): Promise<Filtered> {
    const { documents, reason } = request;
    if (new Set(documents.map(({ id }) => id)).size < documents.length)
      throw new Refusal('invalid', 'invalid_request', 'Two documents have the same id.');
    const seat = await this.gate.seat(caller, request.taskId);
    const tree = this.policies.treeFor(partyOf(seat));
    const stored = await this.labels.nodesOf(documents.map(({ id }) => id));
    const named = documents.map(({ id, labels = [], subject }, index): Labelled & { id: string } => ({
      id,
      record: documentRecordId(seat.owner, id),
      labels: fieldsOf(labels.concat(stored[index] ?? []), tree),
      subject: subject === undefined ? 'none' : subject === seat.owner.userId ? 'own' : 'other',
    }));
    const labels = named.flatMap((document) => document.labels);
    if (new Set(labels).size > MAX_FIELDS_PER_ACCESS || labels.length > MAX_LABELS) {
      const message = `The documents' labels may stand for ${MAX_FIELDS_PER_ACCESS} fields, ${MAX_LABELS} times in all. Send fewer at a time.`;
      throw new Refusal('unprocessable', 'too_many_fields', message);
    }
    const labelled = named.map(({ id, ...document }) => document);
    const { released, denied, requests } = await this.gate.pass(seat, {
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
      ...awaitingOf(requests),
    };
  }
}
