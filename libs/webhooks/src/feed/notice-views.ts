import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Users } from '#directory';
import { Links } from '#identity';
import { ID_PART_LENGTH, Ledger, type RecordedCommit, USER_STREAMS, userKeyOfStream } from '#ledger';
import { findEvent, findPayment } from '#payments';
import { toIso } from '#time';
import {
  factsOf,
  KINDS_FOR_THE_USER_TO_ANSWER,
  type Noticed,
  type NoticeFacts,
  type NoticeKind,
} from '../domain/notices.js';
import { markOf, toCursor } from './cursors.js';

/** Look-ups share a queue with the user's own commands, and must not fill it. */
const LOOKUPS_AT_ONCE = 32;

/** A notice, as the log holds it. */
export interface Sighting {
  readonly commit: RecordedCommit;
  readonly ordinal: number;
  readonly kind: NoticeKind;
}

export interface NoticeView extends NoticeFacts {
  /** The same in the feed, in every webhook and after a rebuild. */
  readonly id: string;
  /** Pass it as `cursor` to get what came after this notice. */
  readonly cursor: string;
  readonly kind: NoticeKind;
  readonly at: string;
  readonly userId: string | null;
  readonly merchantId?: string;
  readonly reference?: string;
  readonly approvalUrl?: string;
  readonly traceId: string;
}

export function noticeIdOf(cursor: string): string {
  return `ntc_${hash('sha256', cursor).slice(0, ID_PART_LENGTH)}`;
}

export function cursorOf({ commit, ordinal }: Sighting): string {
  return toCursor(markOf(commit, ordinal));
}

/** Words a notice when it is read or sent, so that no copy of a user's id outlives their erasure. */
@Injectable()
export class NoticeViews {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly links: Links,
  ) {}

  all(sightings: readonly Sighting[]): Promise<NoticeView[]> {
    return pLimit(LOOKUPS_AT_ONCE).map(sightings, (sighting) => this.one(sighting));
  }

  async one(sighting: Sighting): Promise<NoticeView> {
    const { commit, ordinal, kind } = sighting;
    const { stream } = commit.stored;
    const facts = factsOf(commit.events[ordinal] as Noticed);
    const cursor = cursorOf(sighting);
    const { at, traceId } = commit.context;
    const notice = { id: noticeIdOf(cursor), cursor, kind, at: toIso(at), userId: null, ...facts, traceId };
    if (!stream.startsWith(USER_STREAMS)) return notice;
    if (kind === 'user_erased') return { ...notice, subjectId: userKeyOfStream(stream) };
    const [named] = await this.users.named([{ userKey: userKeyOfStream(stream) }]);
    const approvalUrl = KINDS_FOR_THE_USER_TO_ANSWER.includes(kind) ? this.links.approval(facts.subjectId) : undefined;
    return { ...notice, ...named, ...(await this.aboutPayment(stream, facts)), approvalUrl };
  }

  private async aboutPayment(stream: string, facts: NoticeFacts): Promise<Partial<NoticeView>> {
    const { paymentId } = facts;
    if (paymentId === undefined) return {};
    return this.ledger.read(stream, (view) => {
      const payment = findPayment(view, paymentId);
      if (!payment) return {};
      const { intent, traceId, authorization } = payment;
      const taskId = findEvent(view, payment.follows ?? paymentId, 'IntentRecorded')?.taskId;
      const { agentId, merchantId, reference } = intent;
      const { amountMinor = intent.amountMinor, currency = intent.currency } = facts;
      const sandbox = authorization?.sandbox;
      return { agentId, merchantId, reference, taskId, traceId, amountMinor, currency, sandbox };
    });
  }
}
