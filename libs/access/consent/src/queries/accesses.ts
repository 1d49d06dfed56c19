import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { type Page, pagedByTime, type PageRequest, type TimeRange } from '#core/database';
import { Directory, type Language } from '#context/directory';
import { ID_PART_LENGTH } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { ORGANISATION_KEY, type TaskOwner, TaskContext } from '#context/tasks';
import { ReadModels } from '#core/projections';
import { toIso } from '#core/time';
import { Vault } from '#core/vault';
import type { Recipient } from '../domain/events.js';
import type { DateRange } from '../domain/forms.js';
import { purposeTitleOf, titleOf } from '../domain/statement.js';
import { treeOf } from '../domain/tree.js';
import {
  type AccessDetail,
  accessesTable,
  type AccessOutcome,
  type AccessRow,
  consentProjection,
  type ConsentTables,
} from '../read-models/consent-projection.js';
import { AccessPolicies } from './access-policies.js';

interface AccessFilter extends PageRequest, TimeRange {
  readonly userKey?: string;
  readonly agentId?: string;
  /** A field, or a node above the fields. */
  readonly field?: string;
  /** An opaque id; or, with `userKey`, the caller's own id of a filtered document. */
  readonly record?: string;
  readonly outcome?: AccessOutcome;
}

export interface AccessView extends Omit<AccessDetail, 'recipient' | 'range' | 'sealedReason'>, Recipient, DateRange {
  /** The id of this field's row. `accessId` is shared by the fields that were asked for together. */
  readonly id: string;
  readonly at: string;
  readonly userId: string | null;
  readonly agentName: string;
  readonly field: string;
  readonly fieldTitle: string;
  readonly purposeTitle: string;
  readonly outcome: AccessOutcome;
  readonly records: readonly string[];
  readonly reason?: string;
}

const OPAQUE_RECORD = /^(rec|doc)_[0-9a-f]{24}$/;

export function documentRecordId({ key }: Pick<TaskOwner, 'key'>, id: string): string {
  return `doc_${key.digest(`document ${id}`).slice(0, ID_PART_LENGTH)}`;
}

/** Lists who read what, and who was refused. */
@Injectable()
export class Accesses {
  constructor(
    private readonly models: ReadModels,
    private readonly directory: Directory,
    private readonly policies: AccessPolicies,
    private readonly tasks: TaskContext,
    private readonly vault: Vault,
  ) {}

  /** Newest first. The agent's reason is sealed, so it is only for the user whom it concerns. */
  async list(filter: AccessFilter, withReasons: boolean, language: Language = 'en'): Promise<Page<AccessView>> {
    const { userKey, agentId, outcome, field, record } = filter;
    // Only a field of today's tree can be looked up by the index. Any other name may once have had fields below it.
    const isField = field !== undefined && treeOf(this.policies.lastKnown()).node(field)?.children.length === 0;
    let query = (await this.models.fresh(consentProjection))
      .tables<ConsentTables>()
      .selectFrom('accesses')
      .selectAll()
      .where(
        accessesTable.matching({ user_key: userKey, field: isField ? field : undefined, agent_id: agentId, outcome }),
      );
    if (field !== undefined && !isField)
      query = query.where(sql<boolean>`substr(field || '.', 1, ${sql.lit(field.length + 1)}) = ${`${field}.`}`);
    if (record !== undefined) {
      const opaque = await this.opaqueId(record, userKey);
      query = query.where('records', 'like', `%${opaque}%`);
    }
    const { items, nextCursor } = await pagedByTime(filter, query);
    return { items: await Promise.all(items.map((row) => this.view(row, withReasons, language))), nextCursor };
  }

  private async opaqueId(record: string, userKey: string | undefined): Promise<string> {
    if (OPAQUE_RECORD.test(record)) return record;
    if (userKey === undefined)
      throw new Refusal(
        'invalid',
        'invalid_request',
        'Without `userId`, `record` must be an opaque id: rec_… or doc_….',
      );
    return documentRecordId(await this.tasks.owner(userKey, 'user'), record);
  }

  private async view(row: AccessRow, withReasons: boolean, language: Language): Promise<AccessView> {
    const { recipient, range, sealedReason, ...detail } = JSON.parse(row.detail) as AccessDetail;
    const key = row.user_key === ORGANISATION_KEY ? undefined : await this.vault.find(row.user_key);
    return {
      id: String(row.position),
      at: toIso(row.at),
      userId: key?.label ?? null,
      ...recipient,
      agentName: this.directory.agents.lastKnown.get(recipient.agentId)?.name ?? recipient.agentId,
      field: row.field,
      fieldTitle: titleOf(row.field, this.policies.lastKnown().document, language),
      purposeTitle: purposeTitleOf(detail.purpose, this.policies.lastKnown().document, language),
      outcome: row.outcome,
      ...detail,
      ...range,
      records: row.records === '' ? [] : row.records.split(' '),
      reason: withReasons && sealedReason !== undefined ? key?.open(sealedReason, detail.accessId) : undefined,
    };
  }
}
