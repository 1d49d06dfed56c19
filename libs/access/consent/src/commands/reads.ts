import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Connectors, type FieldData, type SourceContext } from '#access/connectors';
import type { AgentCaller } from '#context/identity';
import { Refusal } from '#core/refusal';
import { type RestrictedValues, TaskFingerprints } from '#access/screening';
import { ORGANISATION_KEY, type TaskOwner, TaskContext } from '#context/tasks';
import { LedgerCommand } from '#core/features';
import { instantsOf, lastDays } from '../dates.js';
import { Fetched } from '../domain/access.js';
import type { Want } from '../domain/events.js';
import { fieldsOf } from '../domain/fields.js';
import { type DateRange, type Form, isOpen, type Question, RAW, type Statistic } from '../domain/forms.js';
import { type Disclosed, minimise } from '../domain/minimise.js';
import { type Withheld, withheldOf } from '../domain/refusal-messages.js';
import type { Permitted } from '../domain/task-permissions.js';
import type { PermissionTree } from '../domain/tree.js';
import { AccessPolicies } from '../queries/access-policies.js';
import { actingTask } from '../queries/acting-task.js';
import { type PendingConsent, pendingConsentOf } from '../queries/consent-views.js';
import { AccessAuthorizer, type AccessDecision } from './authorizer.js';

/** Each record's id goes into the access event, which has to fit in an append. */
const MAX_RECORDS_PER_READ = 5_000;

export const READ_STATUSES = ['ok', 'needs_consent', 'rejected'] as const;

export interface ReadRequest extends DateRange {
  readonly fields: readonly string[];
  readonly reason: string;
  /** Instead of `from` and `to`: that many days, ending today. */
  readonly days?: number;
  readonly question?: Omit<Question, 'statistic'> & { readonly statistic?: Statistic };
  readonly aggregate?: Statistic;
  readonly generalise?: boolean;
}

interface ReleasedField extends DateRange {
  readonly field: string;
  readonly form: Form['kind'];
  readonly grantId?: string;
  readonly source?: string;
  readonly sample: boolean;
  readonly missing?: string;
  readonly caveat?: string;
}

export interface ReadResult extends PendingConsent {
  readonly status: (typeof READ_STATUSES)[number];
  readonly accessId?: string;
  readonly data?: Record<string, Disclosed>;
  readonly released: readonly ReleasedField[];
  readonly withheld: readonly Withheld[];
}

export class ReadData extends LedgerCommand<ReadRequest, ReadResult, AgentCaller> {}

@CommandHandler(ReadData)
export class ReadDataHandler implements ICommandHandler<ReadData> {
  constructor(
    private readonly authorizer: AccessAuthorizer,
    private readonly policies: AccessPolicies,
    private readonly connectors: Connectors,
    private readonly tasks: TaskContext,
    private readonly fingerprints: TaskFingerprints,
  ) {}

  async execute({ input: request, caller }: ReadData): Promise<ReadResult> {
    const { reason, days, from, to } = request;
    const fault = faultOf(request);
    if (fault !== undefined) throw new Refusal('invalid', 'invalid_request', fault);
    const task = await actingTask(this.tasks, caller);
    const wants = wantsOf(request, this.policies.treeFor(task.party));
    const held = new Map<string, FieldData>();
    const decision = await this.authorizer.authorize(task, {
      via: 'read',
      reason,
      sent: request,
      subject: (time) => ({ wants, range: days === undefined ? { from, to } : lastDays(days, time) }),
      fetch: (permitted, sourceContext, tree) => this.fetch(task.owner, permitted, sourceContext, tree, held),
    });
    const result = this.release(decision, held);
    // The output gate has to know the values before the agent does.
    await this.fingerprints.remember(task.owner, decision.rootTaskId, givenIn(decision, held));
    return result;
  }

  /** The one place where values are released. The fields come from the committed event, not from what was fetched. */
  private release(decision: AccessDecision, held: ReadonlyMap<string, FieldData>): ReadResult {
    const { accessId, time, tree, denied, waiting } = decision;
    const data: Record<string, Disclosed> = {};
    const released = decision.released.map(({ field, form, grantId, range }): ReleasedField => {
      const { records = [], source, sample = false, missing, caveat } = held.get(field) ?? {};
      // A source that does not know the user gives no aggregate, since zero would claim that the user did nothing.
      const isKnown = missing === undefined || missing === 'no_records' || form.kind === 'raw';
      const disclosure = isKnown ? minimise(records, form, tree.node(field)?.spec ?? {}, time) : { value: null };
      data[field] = disclosure.value;
      return {
        field,
        form: form.kind,
        grantId,
        from: range.from,
        to: range.to,
        source,
        sample,
        missing: missing ?? disclosure.missing,
        caveat,
      };
    });
    const withheld = [...denied, ...waiting].map(withheldOf);
    const pending = pendingConsentOf(decision.requests);
    if (released.length > 0) return { status: 'ok', accessId, data, released, withheld, ...pending };
    return { status: waiting.length > 0 ? 'needs_consent' : 'rejected', released, withheld, ...pending };
  }

  /** One fetch for each owner and range, since grants may differ in both. */
  private async fetch(
    owner: TaskOwner,
    permitted: readonly Permitted[],
    sourceContext: SourceContext,
    tree: PermissionTree,
    held: Map<string, FieldData>,
  ): Promise<Record<string, Fetched>> {
    const batches = new Map<string, { personal: boolean; range: DateRange; fields: string[] }>();
    for (const { field, range } of permitted) {
      const personal = tree.node(field)?.traits.owner === 'user';
      const key = `${String(personal)} ${range.from ?? ''} ${range.to ?? ''}`;
      const batch = batches.get(key) ?? { personal, range, fields: [] };
      batch.fields.push(field);
      batches.set(key, batch);
    }
    const fetched: Record<string, Fetched> = {};
    let count = 0;
    for (const { personal, range, fields } of batches.values()) {
      const subject = personal ? owner : await this.tasks.owner(ORGANISATION_KEY);
      const instants = instantsOf(range, sourceContext.timeZone);
      const data = await this.connectors.fetch(subject, fields, instants, personal ? sourceContext : undefined);
      for (const [field, found] of data) {
        held.set(field, found);
        fetched[field] = new Fetched(
          range,
          found.records.map(({ id }) => id),
        );
        count += found.records.length;
      }
      if (count > MAX_RECORDS_PER_READ) {
        const message = `A read may draw on ${MAX_RECORDS_PER_READ} records. Ask for fewer fields or a shorter range.`;
        throw new Refusal('unprocessable', 'too_much_data', message);
      }
    }
    return fetched;
  }
}

/** Only raw values are fingerprinted, because a band or a yes is what the user agreed could be said. */
function givenIn({ released }: AccessDecision, held: ReadonlyMap<string, FieldData>): RestrictedValues[] {
  return released
    .filter(({ form }) => form.kind === 'raw')
    .map(({ field, level }) => ({ source: field, level, values: held.get(field)?.records ?? [] }));
}

function faultOf({ question, aggregate, generalise, days, from, to }: ReadRequest): string | undefined {
  if ([question, aggregate, generalise].filter(Boolean).length > 1)
    return 'Give at most one of `question`, `aggregate` and `generalise`.';
  if (days !== undefined && !isOpen({ from, to })) return 'Give either `days`, or `from` and `to`.';
  if (from !== undefined && to !== undefined && from > to) return '`from` is after `to`.';
  if ((question ?? aggregate) && days === undefined && from === undefined)
    return 'A question or an aggregate needs `days` (1 for today) or `from`.';
  return undefined;
}

function wantsOf(request: ReadRequest, tree: PermissionTree): Want[] {
  const fields = fieldsOf(request.fields, tree);
  return fields.map((field) => ({ field, operation: 'read', form: formOf(request, field, tree) }));
}

function formOf({ question, aggregate, generalise }: ReadRequest, field: string, tree: PermissionTree): Form {
  if (aggregate) return { kind: 'aggregate', statistic: aggregate };
  if (!question) return generalise ? { kind: 'generalised' } : RAW;
  const natural = tree.node(field)?.spec.measure?.daily === 'mean' ? 'mean' : 'sum';
  const { statistic = natural, comparison, threshold } = question;
  return { kind: 'answer', statistic, comparison, threshold };
}
