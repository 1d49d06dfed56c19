import {
  DEFAULT_TASK_SECONDS,
  DEFAULT_TOKEN_SECONDS,
  MAX_TASK_SECONDS,
  MAX_TOKEN_SECONDS,
  type SubTaskRequest,
  TASK_STATUSES,
  type TaskRequest,
  type TaskStatus,
  type TaskView,
  type TaskWithToken,
} from '#context/tasks';
import {
  type FieldType,
  flag,
  freeText,
  id,
  integer,
  listOf,
  matching,
  Optional,
  Required,
  slug,
} from '#core/validation';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';
import { MAX_SHOWN_LENGTH, MAX_UTTERANCE_LENGTH, SHOWN } from '../payments/payment.dto.js';

/** A token names its fields, and has to fit into a request's header. */
export const MAX_TASK_FIELDS = 40;

export const nodePath: FieldType = matching(/^(?=.{1,128}$)[\w-]+(\.[\w-]+)*$/, 'a path such as health.vitals.steps');

const traceId: FieldType = matching(/^(?!0{32})[0-9a-f]{32}$/, 'a W3C trace id: 32 lower-case hexadecimal digits');

const WORDS = "The user's own words, verbatim. Never the model's. Stored sealed.";

export class TokenLifetime {
  @Optional(integer(1, MAX_TOKEN_SECONDS), `${DEFAULT_TOKEN_SECONDS} by default.`) tokenSeconds?: number;
}

class TaskLimits extends TokenLifetime {
  @Optional(listOf(nodePath, MAX_TASK_FIELDS), 'The only fields, or nodes above them, that the task may ask for.')
  fields?: string[];
  @Optional(listOf(nodePath, MAX_TASK_FIELDS), 'Nodes of the permission tree to mount the task on.') mounts?: string[];
  @Optional(flag, 'Whether it may deal with money. By default it may, unless the access policy lists its purpose.')
  payments?: boolean;
  @Optional(integer(1, MAX_TASK_SECONDS), `${DEFAULT_TASK_SECONDS} by default. A sub-task never outlives its parent.`)
  lifetimeSeconds?: number;
}

export class NewTask extends TaskLimits implements TaskRequest {
  @Optional(id, 'Required, unless `organisation` is true.') userId?: string;
  @Optional(flag, 'True for a task that belongs to the organisation and to no user.') organisation?: boolean;
  @Required(id) agentId!: string;
  @Required(slug, 'Such as fitness_coaching.') purpose!: string;
  @Optional(freeText(MAX_UTTERANCE_LENGTH), WORDS) utterance?: string;
  @Optional(freeText(MAX_SHOWN_LENGTH), SHOWN) shown?: string;
  @Optional(traceId, 'By default that of the `traceparent` header, or a new one.') traceId?: string;
}

export class NewSubTask extends TaskLimits implements SubTaskRequest {
  @Optional(id, 'Only the orchestrator may name another agent.') agentId?: string;
  @Optional(slug, "Only the parent's.") purpose?: string;
}

export class NewUtterance {
  @Required(freeText(MAX_UTTERANCE_LENGTH), WORDS) utterance!: string;
  @Optional(freeText(MAX_SHOWN_LENGTH), SHOWN) shown?: string;
}

export class Task implements Required<TaskView> {
  @Always('string') id!: string;
  @Always(TASK_STATUSES) status!: TaskStatus;
  @Nullable('string', "Null for the organisation's.") userId!: string | null;
  @Always('string') agentId!: string;
  @Always('string') purpose!: string;
  @Sometimes({ list: 'string' }) fields!: string[];
  @Always({ list: 'string' }) mounts!: string[];
  @Always('boolean') payments!: boolean;
  @Sometimes('string') parentId!: string;
  @Always({ list: Actor }, 'Who acts, then each one that it acts for.') actor!: Actor[];
  @Sometimes('string', 'The downstream service that its token is for.') audience!: string;
  @Always('string') traceId!: string;
  @Always('time') createdAt!: string;
  @Always('time') expiresAt!: string;
}

export class TaskAndToken extends Task implements TaskWithToken {
  @Always('string', 'All that the agent is given.') token!: string;
  @Always('time') tokenExpiresAt!: string;
}
