export { createClient } from './client.js';
export {
  ApiError,
  AuthenticationError,
  ConflictError,
  ConnectionError,
  ConversationError,
  CountersignError,
  InvalidRequestError,
  NotFoundError,
  PermissionDeniedError,
  type Problem,
  RateLimitError,
  type Received,
  ServerError,
  WaitTimeoutError,
  WebhookVerificationError,
} from './errors.js';
export type { FollowOptions } from './feed.js';
export type { Operations, Schemas } from './generated/types.js';
export type {
  Client,
  Conversation,
  ItemOf,
  ListId,
  OperationId,
  ReplyOf,
  RequestOf,
  TaskTerms,
  TurnOptions,
} from './interfaces.js';
export type { CallOptions } from './request.js';
export type { ClientOptions, Reply } from './transport.js';
export type { WaitOptions } from './waiting.js';
export { verifyWebhook, type WebhookEvent } from './webhooks.js';
