import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { type SourceContext, sourceContextOf } from '#access/connectors';
import { Ledger, streamId, type StreamView } from '#core/ledger';
import { orThrow, Refusal } from '#core/refusal';
import { type TaskOwner, rootIdOf, turnsOf } from '#context/tasks';
import {
  ACCESS_CHANGED,
  type AccessAttempt,
  type AccessInput,
  assess,
  type Assessment,
  contextBinding,
  decideAccess,
  type Fetched,
  needsContext,
} from '../domain/access.js';
import {
  ACCESS_ID,
  type Channel,
  type ConsentEvent,
  type Denied,
  type Released,
  REQUEST_ID,
  type Want,
} from '../domain/events.js';
import type { LocalTime } from '../domain/minimise.js';
import type { AccessTarget } from '../domain/plan.js';
import { consentSlice, wantKey } from '../domain/state.js';
import type { Permitted } from '../domain/task-permissions.js';
import type { PermissionTree } from '../domain/tree.js';
import { AccessPolicies } from '../queries/access-policies.js';
import type { ActingTask } from '../queries/acting-task.js';
import { ConsentViews, languageOf, type PendingRequest } from '../queries/consent-views.js';

const MAX_ATTEMPTS = 3;

interface AccessRequest {
  readonly via: Channel;
  readonly reason?: string;
  readonly asksOnly?: true;
  /** The request as it was sent, for the sealed context. */
  readonly sent: object;
  subject(time: LocalTime): AccessTarget;
  /** Fetches what is permitted so far. It must pass nothing on: only the decision says what may be released. */
  fetch?(
    permitted: readonly Permitted[],
    sourceContext: SourceContext,
    tree: PermissionTree,
  ): Promise<Record<string, Fetched>>;
}

export interface AccessDecision {
  readonly accessId: string;
  readonly rootTaskId: string;
  readonly time: LocalTime;
  readonly tree: PermissionTree;
  readonly released: readonly Released[];
  readonly denied: readonly Denied[];
  readonly waiting: readonly (Want & { readonly requestId: string })[];
  readonly requests: readonly PendingRequest[];
}

interface Preview extends Pick<AccessDecision, 'rootTaskId' | 'time' | 'tree'>, Pick<Assessment, 'verdicts'> {
  readonly subject: AccessTarget;
  readonly sourceContext: SourceContext;
  readonly context?: string;
}

function newId(prefix: string, { userKey }: TaskOwner): string {
  return streamId(prefix, userKey, randomUUID().replaceAll('-', ''));
}

/** Decides every access: it checks, fetches, decides again and appends. Only what was appended may be released. */
@Injectable()
export class AccessAuthorizer {
  constructor(
    private readonly policies: AccessPolicies,
    private readonly views: ConsentViews,
    private readonly ledger: Ledger,
  ) {}

  async authorize(task: ActingTask, request: AccessRequest): Promise<AccessDecision> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.attempt(task, request);
      } catch (error) {
        if (attempt === MAX_ATTEMPTS || !(error instanceof Refusal) || error.code !== ACCESS_CHANGED) throw error;
      }
    }
  }

  private async attempt(task: ActingTask, request: AccessRequest): Promise<AccessDecision> {
    const { owner, origin } = task;
    const { via, reason } = request;
    const asks = reason !== undefined;
    const before = { via, asks, claim: task.claim(), facts: this.policies.facts(task.party) };
    const { subject, time, tree, verdicts, context, sourceContext, rootTaskId } = await this.ledger.read(
      owner.stream,
      (stream) => preview(stream, before, request, owner),
    );
    const permitted = verdicts.filter((verdict) => verdict.outcome === 'permitted');
    const fetched = permitted.length > 0 ? await request.fetch?.(permitted, sourceContext, tree) : undefined;

    const accessId = newId(ACCESS_ID.prefix, owner);
    const input: AccessInput = {
      via,
      asks,
      // The claim and the facts are read again, since the agent or the policy may have changed during the fetch.
      claim: task.claim(),
      facts: this.policies.facts(task.party),
      subject,
      accessId,
      asksOnly: request.asksOnly,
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
        .map((open) => this.views.pending(open, languageOf(stream, reason)));
      return { accessId, rootTaskId, time, tree, released, denied, waiting, requests };
    });
  }
}

function preview(
  stream: StreamView,
  attempt: Omit<AccessAttempt, 'subject'>,
  request: AccessRequest,
  { key }: TaskOwner,
): Preview {
  const { via, asks, claim, facts } = attempt;
  const sourceContext = sourceContextOf(stream);
  const time = { now: stream.now, timeZone: sourceContext.timeZone };
  const subject = request.subject(time);
  const { permissions, verdicts } = orThrow(assess(stream, { via, asks, claim, facts, subject }));
  const seen = {
    subject,
    time,
    sourceContext,
    tree: permissions.tree,
    verdicts,
    rootTaskId: rootIdOf(permissions.task),
  };
  if (!verdicts.some(needsContext)) return seen;
  const said = turnsOf(stream, permissions.task).at(-1);
  const context = {
    request: request.sent,
    utterance: said && key.open(said.sealed, said.utteranceId),
    askers: permissions.askers,
    policyVersion: facts.policy.version,
    decisions: verdicts.map(({ records, ...verdict }) => ({
      ...verdict,
      rulings: permissions.askers.map((asker) => permissions.tree.check(asker, verdict.field, verdict.operation)),
    })),
  };
  return { ...seen, context: JSON.stringify(context) };
}

function waitingIn(stream: StreamView, input: AccessInput, released: readonly Want[]): AccessDecision['waiting'] {
  const given = new Set(released.map(wantKey));
  return orThrow(assess(stream, input)).verdicts.flatMap(({ field, operation, form, requestId }) =>
    requestId === undefined || given.has(wantKey({ field, operation, form }))
      ? []
      : [{ field, operation, form, requestId }],
  );
}
