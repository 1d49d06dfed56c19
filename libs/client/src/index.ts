export {
  type Client,
  createClient,
  type ItemOf,
  type ListId,
  type OperationId,
  type ReplyOf,
  type RequestOf,
} from './client.js';
export type { Conversation, TaskTerms, TurnOptions } from './conversation.js';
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
export type { CallOptions } from './request.js';
export type { ClientOptions, Reply } from './transport.js';
export type { WaitOptions } from './waiting.js';
export { verifyWebhook, type WebhookEvent } from './webhooks.js';
