import type { EventLog, StoredCommit } from '#core/event-log';
import {
  type Actor,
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
  type Intent,
  messageOf,
  PAYMENT_ID,
  type Payment,
  type PaymentEvent,
  type PaymentStatus,
  type ReasonView,
  statusAt,
  type Tier,
  totalOf,
} from '#spending/payments';
import { PolicyHistory, PolicyVersion } from '#context/policy';
import { Features } from '#core/features';
import { notFound } from '#core/refusal';
import { toIso } from '#core/time';
import { PastStream } from './past-stream.js';
import { type Fault, redecide, type Rulebook } from './redecide.js';
import { sceneOf } from './scenes.js';
import { summaryOf } from './summary.js';

export const JUDGEMENTS = ['authorized', 'needs_confirmation', 'rejected'] as const;

/** One time that the rules judged the payment: when it was proposed, or when the user confirmed it. */
export interface Judgement extends Grounds {
  readonly at: string;
  readonly actor: readonly Actor[];
  readonly outcome: (typeof JUDGEMENTS)[number];
  readonly tier: Tier;
  readonly reasons: readonly ReasonView[];
  /** What vouched for the amount, if anything did. */
  readonly amountVerifiedBy?: string;
  /** The kind of factor that came with a confirmation. */
  readonly factor?: string;
}

/** One commit in the payment's life. */
export interface LifeStep {
  readonly at: string;
  readonly command: string;
  readonly actor: readonly Actor[];
  readonly traceId: string;
  readonly revision: number;
  readonly hash: string;
  readonly events: readonly string[];
  /** Absent when deciding it again gives the same. */
  readonly fault?: Fault;
}

export interface PaymentStory extends Intent {
  readonly stream: string;
  readonly traceId: string;
  readonly status: PaymentStatus;
  readonly follows?: string;
  readonly provider?: string;
  readonly providerRef?: string;
  /** Why it was not paid, when it had been authorized. */
  readonly ending?: ReasonView;
  readonly judgements: readonly Judgement[];
  readonly steps: readonly LifeStep[];
  /** Whether every step, decided again, gives what was recorded. */
  readonly replayed: boolean;
}

export interface PaymentExplanation extends PaymentStory {
  /** The same, in sentences. */
  readonly summary: readonly string[];
}

interface Life extends Pick<PaymentStory, 'judgements' | 'steps'> {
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
  const rulebook = { history: await PolicyHistory.read(log), deciders };
  const lifeOf = (...ids: [string, ...string[]]): Promise<Life> =>
    live(log, new PastStream(stream, slices), ids, rulebook, position);
  const own = await lifeOf(paymentId);
  // One that the user made by adding the merchant has its words and its first judgement in the one that was rejected.
  const follows = own.payment?.follows;
  const { payment, judgements, steps } = follows === undefined ? own : await lifeOf(paymentId, follows);
  if (!payment) throw notFound('payment');
  const { intent, traceId, authorization, providerRef, ending } = payment;
  const story: PaymentStory = {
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
  return { summary: summaryOf(story, totalOf(payment.refunds, 'refunded')), ...story };
}

function live(
  log: EventLog,
  stream: PastStream,
  ids: readonly [string, ...string[]],
  rulebook: Rulebook,
  untilPosition: number,
): Promise<Life> {
  const judgements: Judgement[] = [];
  const steps: LifeStep[] = [];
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
      const fault = redecide(stream, commit, rulebook);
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
          sceneOf(
            commit,
            (kind, version) => rulebook.history.find(kind, version)?.policy ?? new PolicyVersion(version, {}),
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
