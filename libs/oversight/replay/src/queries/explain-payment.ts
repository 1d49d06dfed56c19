import type { EventLog, StoredCommit } from '#core/event-log';
import {
  type CommitContext,
  type DomainEvent,
  parseCommit,
  type StreamView,
  userKeyOfId,
  userStream,
} from '#core/ledger';
import {
  findPayment,
  type Grounds,
  groundsOf,
  messageOf,
  type Payment,
  PAYMENT_ID,
  type PaymentEvent,
  statusAt,
  totalOf,
} from '#spending/payments';
import { PolicyHistory, PolicyVersion } from '#context/policy';
import { Features } from '#core/features';
import { notFound } from '#core/refusal';
import { toIso } from '#core/time';
import { PastStream } from '../past-stream.js';
import { redecide, type ReplayRules } from '../redecide.js';
import { pastCommitOf } from '../recorded-input.js';
import { summaryOf } from './explanation-text.js';
import type { Judgement, PaymentExplanation, PaymentFacts, PaymentStep } from './explanation.js';

interface PaymentTimeline extends Pick<PaymentFacts, 'judgements' | 'steps'> {
  readonly payment: Payment | undefined;
}

/** Why a payment was, or was not, paid. It reads the log alone and opens nothing sealed, so it outlasts an erasure. */
export async function explainPayment(
  log: EventLog,
  { slices, deciders }: Features,
  paymentId: string,
  now: number,
): Promise<PaymentExplanation> {
  const userKey = userKeyOfId(paymentId, PAYMENT_ID.prefix);
  if (userKey === undefined) throw notFound('payment');
  const stream = userStream(userKey);
  const position = await log.lastPosition();
  const rules = { history: await PolicyHistory.read(log), deciders };
  const timelineOf = (...ids: [string, ...string[]]): Promise<PaymentTimeline> =>
    readTimeline(log, new PastStream(stream, slices), ids, rules, position);
  const own = await timelineOf(paymentId);
  // A payment that the user made by adding the merchant has its words and first judgement in the rejected payment.
  const follows = own.payment?.follows;
  const { payment, judgements, steps } = follows === undefined ? own : await timelineOf(paymentId, follows);
  if (!payment) throw notFound('payment');
  const { intent, traceId, authorization, providerRef, ending } = payment;
  const facts: PaymentFacts = {
    ...intent,
    ...{
      stream,
      traceId,
      status: statusAt(payment, now),
      follows,
      provider: authorization?.route.provider,
      providerRef,
    },
    ending: ending && { code: ending.code, message: messageOf(ending, intent, 'en') },
    judgements,
    steps,
    replayed: steps.every(({ fault }) => !fault),
  };
  return { summary: summaryOf(facts, totalOf(payment.refunds, 'refunded')), ...facts };
}

function readTimeline(
  log: EventLog,
  stream: PastStream,
  ids: readonly [string, ...string[]],
  rules: ReplayRules,
  untilPosition: number,
): Promise<PaymentTimeline> {
  const judgements: Judgement[] = [];
  const steps: PaymentStep[] = [];
  const isOwn = (event: DomainEvent): event is PaymentEvent =>
    'paymentId' in event && ids.includes(String(event.paymentId));
  const visit = (stored: StoredCommit): boolean => {
    if (stored.position > untilPosition) return false;
    const commit = parseCommit(stored);
    const { context } = commit;
    const own = commit.events.filter(isOwn);
    stream.enter(context);
    let grounds: Grounds | undefined;
    if (own.length > 0) {
      const { at, command, actor, traceId } = context;
      const fault = redecide(stream, commit, rules);
      const events = own.map(({ type }) => type);
      steps.push({
        at: toIso(at),
        command,
        actor,
        traceId,
        revision: stored.revision,
        hash: stored.hash,
        events,
        fault,
      });
      // The input of a commit that cannot even be decided is not to be relied on.
      if (!fault || fault.kind === 'differs')
        grounds = groundsOf(
          stream,
          pastCommitOf(
            commit,
            (kind, version) => rules.history.find(kind, version)?.policy ?? new PolicyVersion(version, {}),
          ),
        );
    }
    stream.append(commit.events);
    if (grounds) judgements.push(...judgementOf(stream, grounds, own, context));
    return true;
  };
  return stream.walk(log, visit, () => ({ payment: findPayment(stream, ids[0]), judgements, steps }));
}

function judgementOf(
  stream: StreamView,
  grounds: Grounds,
  events: readonly PaymentEvent[],
  { at, actor }: CommitContext,
): Judgement[] {
  const verdict = events.find((event) => 'reasons' in event);
  const intent = verdict && findPayment(stream, verdict.paymentId)?.intent;
  if (!verdict || !intent) return [];
  const outcomes = {
    PaymentAuthorized: 'authorized',
    ConfirmationRequested: 'needs_confirmation',
    PaymentRejected: 'rejected',
  } as const;
  return [
    {
      ...{ at: toIso(at), actor, outcome: outcomes[verdict.type], tier: verdict.tier },
      reasons: verdict.reasons.map((reason) => ({ code: reason.code, message: messageOf(reason, intent, 'en') })),
      amountVerifiedBy: events.find((event) => event.type === 'AmountValidated')?.by,
      factor: events.find((event) => event.type === 'PaymentConfirmed')?.factor?.type,
      ...grounds,
    },
  ];
}
