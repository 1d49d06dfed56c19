import type { ClockCorrected, Decider, Immutable, Slice, StreamView } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { SECOND_MS } from '#core/time';
import type { NoticeKind } from './notices.js';

/** One worker serves this many endpoints at once, so an endpoint that hangs never holds up another. */
const MAX_ENDPOINTS = 16;

/** A URL's path and query often hold a token, so the log gets only its origin and the vault's name for it. */
export interface Destination {
  readonly origin: string;
  readonly urlId: string;
}

interface EndpointTerms {
  readonly name: string;
  readonly destination: Destination;
  readonly kinds: readonly NoticeKind[];
}

export const DISABLED_BY = ['admin', 'endpoint'] as const;
export type DisabledBy = (typeof DISABLED_BY)[number];

interface EndpointState extends EndpointTerms {
  readonly id: string;
  /** The revision of the commit that created the endpoint, which is sent only what follows. */
  readonly revision: number;
  readonly createdAt: number;
  readonly secretId: string;
  readonly previousSecret?: { readonly secretId: string; readonly until: number };
  readonly disabledBy?: DisabledBy;
}

export type Endpoint = Immutable<EndpointState>;

type About<Type extends string, Fields = unknown> = Readonly<{ type: Type; webhookId: string } & Fields>;

type EndpointEvent =
  | About<'WebhookCreated', { terms: EndpointTerms; secretId: string; revision: number }>
  | About<'WebhookChanged', { changes: Partial<EndpointTerms> }>
  | About<'WebhookSecretRotated', { secretId: string; previousUntil: number }>
  | About<'WebhookDisabled', { by: DisabledBy }>
  | About<'WebhookEnabled' | 'WebhookRemoved'>;

function changesOf(known: EndpointState, event: EndpointEvent): Partial<EndpointState> {
  switch (event.type) {
    case 'WebhookChanged':
      return event.changes;
    case 'WebhookSecretRotated':
      return { secretId: event.secretId, previousSecret: { secretId: known.secretId, until: event.previousUntil } };
    case 'WebhookDisabled':
      return { disabledBy: event.by };
    case 'WebhookEnabled':
      return { disabledBy: undefined };
    default:
      return {};
  }
}

export const endpointsSlice: Slice<Map<string, EndpointState>, EndpointEvent | ClockCorrected> = {
  name: 'webhooks',
  version: 1,
  streams: 'org-webhooks',
  initial: () => new Map(),
  evolve(endpoints, event, at) {
    if (event.type === 'ClockCorrected') {
      // The old secret keeps signing for as long as it had left by the clock that ran ahead.
      for (const [id, { previousSecret: previous, ...endpoint }] of endpoints)
        if (previous)
          endpoints.set(id, { ...endpoint, previousSecret: { ...previous, until: previous.until - event.from + at } });
      return;
    }
    const id = event.webhookId;
    const known = endpoints.get(id);
    if (event.type === 'WebhookCreated')
      endpoints.set(id, { id, ...event.terms, secretId: event.secretId, revision: event.revision, createdAt: at });
    else if (event.type === 'WebhookRemoved') endpoints.delete(id);
    else if (known) endpoints.set(id, { ...known, ...changesOf(known, event) });
  },
};

/** The vault's names for the secrets that sign at that moment, newest first. */
export function signingSecrets({ secretId, previousSecret }: Endpoint, now: number): string[] {
  return previousSecret && now < previousSecret.until ? [secretId, previousSecret.secretId] : [secretId];
}

/** The vault's names for the endpoint's URL and secrets. */
export function secretsOf(endpoint: Endpoint | undefined): string[] {
  return endpoint ? [endpoint.destination.urlId, ...signingSecrets(endpoint, -Infinity)] : [];
}

export interface OfWebhook {
  readonly webhookId: string;
}

function ifKnown(
  stream: StreamView,
  webhookId: string,
  decide: (endpoint: Endpoint) => EndpointEvent[],
): EndpointEvent[] | Refusal {
  const endpoint = stream.state(endpointsSlice).get(webhookId);
  return endpoint ? decide(endpoint) : notFound('webhook');
}

export const createWebhook: Decider<OfWebhook & { terms: EndpointTerms; secretId: string }, EndpointEvent> = {
  name: 'CreateWebhook',
  decide: (stream, input) =>
    stream.state(endpointsSlice).size < MAX_ENDPOINTS
      ? [{ type: 'WebhookCreated', ...input, revision: stream.nextRevision }]
      : new Refusal('conflict', 'too_many_webhooks', `There can be at most ${MAX_ENDPOINTS} webhooks. Remove one.`),
};

export const changeWebhook: Decider<OfWebhook & { changes: Partial<EndpointTerms> }, EndpointEvent> = {
  name: 'ChangeWebhook',
  decide: (stream, { webhookId, changes }) =>
    ifKnown(stream, webhookId, () =>
      Object.keys(changes).length === 0 ? [] : [{ type: 'WebhookChanged', webhookId, changes }],
    ),
};

export const rotateWebhookSecret: Decider<OfWebhook & { secretId: string; overlapSeconds: number }, EndpointEvent> = {
  name: 'RotateWebhookSecret',
  decide: (stream, { webhookId, secretId, overlapSeconds }) =>
    ifKnown(stream, webhookId, () => [
      { type: 'WebhookSecretRotated', webhookId, secretId, previousUntil: stream.now + overlapSeconds * SECOND_MS },
    ]),
};

/** `urlId` names the destination that said it is gone, which an admin may have replaced since. */
export const disableWebhook: Decider<OfWebhook & { by: DisabledBy; urlId?: string }, EndpointEvent> = {
  name: 'DisableWebhook',
  urgent: true,
  decide: (stream, { webhookId, by, urlId }) =>
    ifKnown(stream, webhookId, ({ disabledBy, destination }) =>
      disabledBy || (urlId ?? destination.urlId) !== destination.urlId
        ? []
        : [{ type: 'WebhookDisabled', webhookId, by }],
    ),
};

export const enableWebhook: Decider<OfWebhook, EndpointEvent> = {
  name: 'EnableWebhook',
  decide: (stream, { webhookId }) =>
    ifKnown(stream, webhookId, ({ disabledBy }) => (disabledBy ? [{ type: 'WebhookEnabled', webhookId }] : [])),
};

export const removeWebhook: Decider<OfWebhook, EndpointEvent> = {
  name: 'RemoveWebhook',
  urgent: true,
  decide: (stream, { webhookId }) => ifKnown(stream, webhookId, () => [{ type: 'WebhookRemoved', webhookId }]),
};
