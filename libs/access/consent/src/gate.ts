import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { type Whereabouts, whereaboutsOf } from '#access/connectors';
import type { Caller } from '#context/identity';
import { Ledger, type Origin, streamId, type StreamView } from '#core/ledger';
import type { Party } from '#context/policy';
import { orThrow, Refusal } from '#core/refusal';
import { type Owner, rootIdOf, type TaskClaim, TaskContext, turnsOf } from '#context/tasks';
import { AccessPolicies } from './access-policies.js';
import {
  ACCESS_CHANGED,
  type AccessInput,
  assess,
  type Assessment,
  type Attempt,
  decideAccess,
  type Fetched,
  needsContext,
} from './domain/access.js';
import {
  ACCESS_ID,
  type Channel,
  type ConsentEvent,
  type Denied,
  type Released,
  REQUEST_ID,
  type Want,
} from './domain/events.js';
import type { Permitted } from './domain/judge.js';
import type { Moment } from './domain/minimise.js';
import type { Subject } from './domain/plan.js';
import { consentSlice, wantKey } from './domain/state.js';
import type { Tree } from './domain/tree.js';
import { type Asked, languageOf, Presenter } from './views.js';

const MAX_ATTEMPTS = 3;

/** The task that a caller acts in. */
export interface Seat {
  readonly owner: Owner;
  readonly origin: Origin;
  readonly agentId: string;
  /** From the directory as it is at each call. */
  claim(): TaskClaim;
}

/** A rollout goes by the task's user and by the agent that acts in it. */
export function partyOf({ owner, agentId }: Seat): Party {
  return { userKey: owner.userKey, agentId };
}

export interface Passage {
  readonly via: Channel;
  readonly reason?: string;
  readonly asksOnly?: true;
  /** The request as it was sent, for the sealed context. */
  readonly sent: object;
  subject(moment: Moment): Subject;
  /** Gets what has been permitted so far. It must hand nothing on: only the outcome says what may be released. */
  fetch?(permitted: readonly Permitted[], whereabouts: Whereabouts, tree: Tree): Promise<Record<string, Fetched>>;
}

export interface Outcome {
  readonly accessId: string;
  readonly rootTaskId: string;
  readonly moment: Moment;
  readonly tree: Tree;
  readonly released: readonly Released[];
  readonly denied: readonly Denied[];
  readonly waiting: readonly (Want & { readonly requestId: string })[];
  readonly requests: readonly Asked[];
}

interface Preview extends Pick<Outcome, 'rootTaskId' | 'moment' | 'tree'>, Pick<Assessment, 'verdicts'> {
  readonly subject: Subject;
  readonly whereabouts: Whereabouts;
  readonly context?: string;
}

function newId(prefix: string, { userKey }: Owner): string {
  return streamId(prefix, userKey, randomUUID().replaceAll('-', ''));
}

/** Every access passes here: authorize, fetch, decide again and append. Only what was appended may be released. */
@Injectable()
export class Gate {
  constructor(
    private readonly tasks: TaskContext,
    private readonly policies: AccessPolicies,
    private readonly presenter: Presenter,
    private readonly ledger: Ledger,
  ) {}

  /** An agent acts in its token's task. Anyone else names one. */
  async seat(caller: Caller, taskId?: string): Promise<Seat> {
    const { principal } = caller;
    if (principal.role === 'agent') {
      if (taskId !== undefined && taskId !== principal.taskId)
        throw new Refusal('invalid', 'invalid_request', 'A task token acts only in its own task. Leave `taskId` out.');
      const owner = await this.tasks.owner(principal.userKey);
      return { owner, origin: caller, agentId: principal.id, claim: () => this.tasks.claim(principal) };
    }
    if (taskId === undefined)
      throw new Refusal('invalid', 'invalid_request', 'taskId is required without a task token.');
    const { owner, task, origin } = await this.tasks.named(taskId, caller);
    return { owner, origin, agentId: task.agentId, claim: () => this.tasks.claimOn(task) };
  }

  async pass(seat: Seat, passage: Passage): Promise<Outcome> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.attempt(seat, passage);
      } catch (error) {
        if (attempt === MAX_ATTEMPTS || !(error instanceof Refusal) || error.code !== ACCESS_CHANGED) throw error;
      }
    }
  }

  private async attempt(seat: Seat, passage: Passage): Promise<Outcome> {
    const { owner, origin } = seat;
    const { via, reason } = passage;
    const asks = reason !== undefined;
    const before = { via, asks, claim: seat.claim(), facts: this.policies.facts(partyOf(seat)) };
    const { subject, moment, tree, verdicts, context, whereabouts, rootTaskId } = await this.ledger.read(
      owner.stream,
      (stream) => preview(stream, before, passage, owner),
    );
    const permitted = verdicts.filter((verdict) => verdict.outcome === 'permitted');
    const fetched = permitted.length > 0 ? await passage.fetch?.(permitted, whereabouts, tree) : undefined;

    const accessId = newId(ACCESS_ID.prefix, owner);
    const input: AccessInput = {
      via,
      asks,
      // Again, since the agent may have been switched off or the policy changed during the fetch.
      claim: seat.claim(),
      facts: this.policies.facts(partyOf(seat)),
      subject,
      accessId,
      asksOnly: passage.asksOnly,
      fetched,
      sealedReason: reason === undefined ? undefined : owner.key.seal(reason, accessId),
      sealedContext: context === undefined ? undefined : owner.key.seal(context, contextBinding(accessId)),
      requestIds: verdicts.some(({ outcome }) => outcome === 'ask')
        ? { user: newId(REQUEST_ID.prefix, owner), reviewer: newId(REQUEST_ID.prefix, owner) }
        : undefined,
    };
    return this.ledger.transact({ stream: owner.stream, decider: decideAccess, input, origin }, (stream, events) => {
      const decided = events as readonly ConsentEvent[];
      const released = decided.find((event) => event.type === 'DataAccessed')?.items ?? [];
      const denied = decided.find((event) => event.type === 'AccessDenied')?.items ?? [];
      const isSettled = 'wants' in subject && released.length + denied.length === subject.wants.length;
      const waiting = isSettled ? [] : waitingIn(stream, input, released);
      const requests = [...new Set(waiting.map(({ requestId }) => requestId))]
        .flatMap((requestId) => stream.state(consentSlice).requests.get(requestId) ?? [])
        .map((request) => this.presenter.asked(request, languageOf(stream, reason)));
      return { accessId, rootTaskId, moment, tree, released, denied, waiting, requests };
    });
  }
}

export const contextBinding = (accessId: string): string => `context ${accessId}`;

function preview(stream: StreamView, attempt: Omit<Attempt, 'subject'>, passage: Passage, { key }: Owner): Preview {
  const { via, asks, claim, facts } = attempt;
  const whereabouts = whereaboutsOf(stream);
  const moment = { now: stream.now, timeZone: whereabouts.timeZone };
  const subject = passage.subject(moment);
  const { judge, verdicts } = orThrow(assess(stream, { via, asks, claim, facts, subject }));
  const seen = { subject, moment, whereabouts, tree: judge.tree, verdicts, rootTaskId: rootIdOf(judge.task) };
  if (!verdicts.some(needsContext)) return seen;
  const said = turnsOf(stream, judge.task).at(-1);
  const context = {
    request: passage.sent,
    utterance: said && key.open(said.sealed, said.utteranceId),
    askers: judge.askers,
    policyVersion: facts.policy.version,
    decisions: verdicts.map(({ records, ...verdict }) => ({
      ...verdict,
      rulings: judge.askers.map((asker) => judge.tree.check(asker, verdict.field, verdict.operation)),
    })),
  };
  return { ...seen, context: JSON.stringify(context) };
}

function waitingIn(stream: StreamView, input: AccessInput, released: readonly Want[]): Outcome['waiting'] {
  const given = new Set(released.map(wantKey));
  return orThrow(assess(stream, input)).verdicts.flatMap(({ field, operation, form, requestId }) =>
    requestId === undefined || given.has(wantKey({ field, operation, form }))
      ? []
      : [{ field, operation, form, requestId }],
  );
}
