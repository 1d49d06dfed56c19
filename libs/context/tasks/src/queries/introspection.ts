import { Injectable } from '@nestjs/common';
import { Ledger } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { liveTask } from '../domain/live-task.js';
import { TaskContext } from '../task-context.js';
import { type TaskTokenClaims, TaskTokens } from '../task-tokens.js';

/** The reply of RFC 7662, which says nothing more about a token that is not active. */
export interface Introspection extends Partial<TaskTokenClaims> {
  readonly active: boolean;
  readonly token_type?: 'Bearer';
  /** The host's id for the user. */
  readonly username?: string;
}

/** Tells a downstream service whether a task token that it was given is still active. */
@Injectable()
export class TokenIntrospection {
  constructor(
    private readonly tokens: TaskTokens,
    private readonly context: TaskContext,
    private readonly ledger: Ledger,
  ) {}

  /**
   * Reads the task's stream, so an ended task shows at once. Refuses while paused or when the configuration is stale.
   */
  async introspect(token: string): Promise<Introspection> {
    const verified = await this.tokens.verify(token);
    if (!verified) return { active: false };
    const claim = this.context.claim(verified.principal);
    try {
      const { stream, userId } = await this.context.owner(verified.principal.userKey);
      const active = await this.ledger.read(stream, (view) => !(liveTask(view, claim) instanceof Refusal));
      return active ? { active, token_type: 'Bearer', username: userId, ...verified.claims } : { active };
    } catch (error) {
      if (error instanceof Refusal && error.kind === 'not_found') return { active: false };
      throw error;
    }
  }
}
