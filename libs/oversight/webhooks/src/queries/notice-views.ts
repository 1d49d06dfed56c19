import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Users } from '#context/directory';
import { EventLog } from '#core/event-log';
import { Links } from '#context/identity';
import {
  type DomainEvent,
  ID_PART_LENGTH,
  Ledger,
  parseCommit,
  type RecordedCommit,
  type RecordedEvent,
  USER_STREAMS,
  userKeyOfStream,
} from '#core/ledger';
import type { PaymentEvent } from '#spending/payments';
import { toIso } from '#core/time';
import {
  factsOf,
  KINDS_WITH_APPROVAL_LINK,
  type NoticeEvent,
  type NoticeFacts,
  type NoticeKind,
} from '../domain/notices.js';
import { eventRefOf, toCursor } from './cursors.js';

/** Look-ups share a queue with the user's own commands, and must not fill it. */
const LOOKUPS_AT_ONCE = 32;
/** A proposal's commit has this many events, or one fewer without the user's words, so two commits are read. */
const EVENTS_OF_A_PROPOSAL = 4;

/** A notice, as the log holds it. */
export interface LoggedNotice {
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

export function cursorOf({ commit, ordinal }: LoggedNotice): string {
  return toCursor(eventRefOf(commit, ordinal));
}

/** Builds a notice when it is read or sent, so that no copy of a user's id outlives their erasure. */
@Injectable()
export class NoticeViews {
  constructor(
    private readonly users: Users,
    private readonly log: EventLog,
    private readonly ledger: Ledger,
    private readonly links: Links,
  ) {}

  all(loggedNotices: readonly LoggedNotice[]): Promise<NoticeView[]> {
    return pLimit(LOOKUPS_AT_ONCE).map(loggedNotices, (logged) => this.one(logged));
  }

  async one(logged: LoggedNotice): Promise<NoticeView> {
    const { commit, ordinal, kind } = logged;
    const { stream } = commit.stored;
    const facts = factsOf(commit.events[ordinal] as NoticeEvent);
    const cursor = cursorOf(logged);
    const { at, traceId } = commit.context;
    const notice = { id: noticeIdOf(cursor), cursor, kind, at: toIso(at), userId: null, ...facts, traceId };
    if (!stream.startsWith(USER_STREAMS)) return notice;
    if (kind === 'user_erased') return { ...notice, subjectId: userKeyOfStream(stream) };
    const [named] = await this.users.named([{ userKey: userKeyOfStream(stream) }]);
    const approvalUrl = KINDS_WITH_APPROVAL_LINK.includes(kind) ? this.links.approval(facts.subjectId) : undefined;
    return { ...notice, ...named, ...(await this.aboutPayment(commit, facts)), approvalUrl };
  }

  private async aboutPayment({ stored }: RecordedCommit, facts: NoticeFacts): Promise<Partial<NoticeView>> {
    const { paymentId } = facts;
    if (paymentId === undefined) return {};
    // Most payments end right after the commit that began them. Finding it there spares loading the user's state.
    const before = await this.log.read(stored.stream, Math.max(0, stored.revision - EVENTS_OF_A_PROPOSAL), 2);
    const near = before
      .filter(({ body, revision }) => revision < stored.revision && body.includes(paymentId))
      .map(parseCommit)
      .flatMap(({ events, context }) => events.map((event) => ({ event, context })));
    const isWhole = find(near, paymentId, 'PaymentAuthorized') !== undefined;
    return (
      (isWhole ? describe(paymentId, facts, () => near) : undefined) ??
      this.ledger.read(stored.stream, (view) => describe(paymentId, facts, (id) => view.recall(id)) ?? {})
    );
  }
}

type Dated<Event extends DomainEvent = DomainEvent> = Omit<RecordedEvent<Event>, 'revision'>;

function find<Type extends PaymentEvent['type']>(
  history: readonly Dated[],
  paymentId: string,
  type: Type,
): Dated<PaymentEvent & { type: Type }> | undefined {
  return history.find(
    (dated): dated is Dated<PaymentEvent & { type: Type }> =>
      dated.event.type === type && 'paymentId' in dated.event && dated.event.paymentId === paymentId,
  );
}

/** Undefined unless the history has the payment's intent, and that of any payment which it follows. */
function describe(
  paymentId: string,
  facts: NoticeFacts,
  historyOf: (paymentId: string) => readonly Dated[],
): Partial<NoticeView> | undefined {
  const intent = find(historyOf(paymentId), paymentId, 'IntentRecorded');
  if (!intent) return undefined;
  const { agentId, merchantId, reference, follows = paymentId } = intent.event;
  const first = find(historyOf(follows), follows, 'IntentRecorded');
  if (!first) return undefined;
  const { amountMinor = intent.event.amountMinor, currency = intent.event.currency } = facts;
  const history = historyOf(paymentId);
  const sandbox = (find(history, paymentId, 'PaymentAuthorized') ?? find(history, paymentId, 'PaymentRecovered'))?.event
    .sandbox;
  const [{ taskId }, { traceId }] = [first.event, intent.context];
  return { agentId, merchantId, reference, taskId, traceId, amountMinor, currency, sandbox };
}
