import { Injectable } from '@nestjs/common';
import { encodeCursor, given, type Page, paged, type PageRequest } from '#database';
import { Users } from '#directory';
import { type Projection, ReadModels, userKeyOfStream } from '#ledger';
import { toIso } from '#time';
import type { PaymentEvent } from '../domain/events.js';
import type { MandateEvent } from '../domain/mandates.js';
import { sandboxMarks } from './sandbox-marks.js';

export const NOTICE_KINDS = [
  'confirmation_needed',
  'action_needed',
  'authorization_ready',
  'payment_made',
  'payment_failed',
  'refund_approval_needed',
  'refund_requested',
  'refund_made',
  'refund_failed',
  'dispute_opened',
  'dispute_closed',
  'mandate_proposed',
  'consent_needed',
  'review_needed',
  'consent_granted',
  'consent_declined',
  'grant_revoked',
  'alert',
] as const;
export type NoticeKind = (typeof NOTICE_KINDS)[number];

/** Room for each notice of a commit to have a place of its own in the order. */
const MAX_NOTICES_PER_COMMIT = 8;

interface Notice {
  readonly kind: NoticeKind;
  /** The id of the payment, refund, mandate, consent request or grant. */
  readonly subjectId: string;
  readonly code?: string;
  readonly amountMinor?: number;
  readonly currency?: string;
}

export interface NoticeView extends Notice {
  /** Pass it as `cursor` to get what came after this notice. */
  readonly cursor: string;
  readonly userId: string | null;
  readonly at: string;
  /** True when the money is not real. Absent until the payment is authorized. */
  readonly sandbox?: boolean;
}

interface NoticeRow {
  sequence: number;
  at: number;
  user_key: string;
  kind: NoticeKind;
  subject_id: string;
  code: string | null;
  amount_minor: number | null;
  currency: string | null;
}

/** What consent writes to the same streams. The host follows one feed for both. */
type Neighbour = { readonly requestId: string } & (
  | { readonly type: 'ConsentRequested'; readonly approver: string }
  | { readonly type: 'ConsentGranted' | 'ConsentDeclined' | 'GrantRevoked' }
);

type Noticed = PaymentEvent | MandateEvent | Neighbour;

function kindOf(event: Noticed): NoticeKind | undefined {
  if (event.type === 'ConsentRequested') return event.approver === 'user' ? 'consent_needed' : 'review_needed';
  if (event.type === 'PaymentAuthorized') return event.redeemBy === undefined ? undefined : 'authorization_ready';
  if (event.type === 'ExecutionUnknown') return event.actionUrl === undefined ? undefined : 'action_needed';
  return KINDS[event.type];
}

const KINDS: Partial<Record<Noticed['type'], NoticeKind>> = {
  ConfirmationRequested: 'confirmation_needed',
  Executed: 'payment_made',
  ExecutionFailed: 'payment_failed',
  RefundProposed: 'refund_approval_needed',
  RefundRequested: 'refund_requested',
  Refunded: 'refund_made',
  RefundFailed: 'refund_failed',
  DisputeOpened: 'dispute_opened',
  DisputeClosed: 'dispute_closed',
  MandateProposed: 'mandate_proposed',
  ConsentGranted: 'consent_granted',
  ConsentDeclined: 'consent_declined',
  GrantRevoked: 'grant_revoked',
  AlertRaised: 'alert',
};

export const noticesProjection: Projection<Noticed> = {
  name: 'notices',
  version: '1',
  tables: ['notices'],
  migrations: {
    async '001-notices'(db) {
      await db.schema
        .createTable('notices')
        .addColumn('sequence', db.integer, (column) => column.primaryKey())
        .addColumn('at', db.integer)
        .addColumn('user_key', 'text')
        .addColumn('kind', 'text')
        .addColumn('subject_id', 'text')
        .addColumn('code', 'text')
        .addColumn('amount_minor', db.integer)
        .addColumn('currency', 'text')
        .execute();
      await db.schema.createIndex('notices_by_user').on('notices').columns(['user_key', 'sequence']).execute();
      await db.schema.createIndex('notices_by_kind').on('notices').columns(['kind', 'sequence']).execute();
    },
  },

  apply(db, commits) {
    const rows: NoticeRow[] = [];
    for (const { stored, context, events } of commits) {
      let sequence = stored.position * MAX_NOTICES_PER_COMMIT;
      for (const event of events) {
        const kind = kindOf(event);
        if (!kind) continue;
        const fields: Partial<
          Record<'refundId' | 'paymentId' | 'mandateId' | 'grantId' | 'requestId' | 'code' | 'currency', string> & {
            amountMinor: number;
          }
        > = event;
        const { refundId, paymentId, mandateId, code = null, amountMinor = null, currency = null } = fields;
        const subject_id =
          refundId ?? paymentId ?? mandateId ?? (kind === 'grant_revoked' ? fields.grantId : fields.requestId) ?? '';
        rows.push({
          sequence: sequence++,
          at: context.at,
          user_key: userKeyOfStream(stored.stream),
          kind,
          subject_id,
          code: event.type === 'DisputeClosed' ? event.result : code,
          amount_minor: amountMinor,
          currency,
        });
      }
    }
    return db.insertMany('notices', rows);
  },
};

/** What users should be told, in the log's order. The host follows it and does the telling. */
@Injectable()
export class Notices {
  constructor(
    private readonly models: ReadModels,
    private readonly users: Users,
  ) {}

  async list(
    filter: PageRequest & { readonly userKey?: string; readonly kind?: NoticeKind },
  ): Promise<Page<NoticeView>> {
    const query = (await this.models.fresh(noticesProjection))
      .tables<{ notices: NoticeRow }>()
      .selectFrom('notices')
      .selectAll()
      .where((eb) => eb.and(given({ user_key: filter.userKey, kind: filter.kind })))
      .orderBy('sequence');
    const fetch = (after: number, limit: number): Promise<NoticeRow[]> =>
      query.where('sequence', '>', after).limit(limit).execute();
    const { items, nextCursor } = await paged<NoticeRow, number>(filter, 0, ({ sequence }) => sequence, fetch);
    const marks = await sandboxMarks(
      this.models,
      items.map((row) => row.subject_id),
    );
    const views = items.map((row) => ({
      cursor: encodeCursor(row.sequence),
      at: toIso(row.at),
      userKey: row.user_key,
      kind: row.kind,
      subjectId: row.subject_id,
      code: row.code ?? undefined,
      amountMinor: row.amount_minor ?? undefined,
      currency: row.currency ?? undefined,
      sandbox: marks.get(row.subject_id),
    }));
    return { items: await this.users.named(views), nextCursor };
  }
}
