import { Injectable } from '@nestjs/common';
import { type User, Users } from '#context/directory';
import type { Caller } from '#context/identity';
import { Refusal } from '#core/refusal';

export interface Parties {
  readonly userId: string;
  readonly agentId: string;
}

const SET_BY_THE_TASK = ['userId', 'agentId', 'utterance'] as const;

function invalid(names: readonly string[], fault: string): Refusal {
  const errors = names.map((name) => `${name} ${fault}`);
  return new Refusal('invalid', 'invalid_request', `${errors.join('; ')}.`, { errors });
}

/** Who pays and who proposes: a key holder names them, and an agent gets those of its task. */
@Injectable()
export class PartyFinder {
  constructor(private readonly users: Users) {}

  async of(
    request: Partial<Parties> & { readonly utterance?: string },
    { principal }: Caller,
  ): Promise<{ user: User; agentId: string }> {
    const { userId, agentId } = request;
    if (principal.role === 'agent') {
      const sent = SET_BY_THE_TASK.filter((name) => request[name] !== undefined);
      if (sent.length > 0) throw invalid(sent, 'comes from the task, and may not be sent with a task token');
      return { user: await this.users.byKey(principal.userKey), agentId: principal.id };
    }
    if (userId !== undefined && agentId !== undefined) return { user: await this.users.byId(userId), agentId };
    throw invalid(
      (['userId', 'agentId'] as const).filter((name) => request[name] === undefined),
      'is required',
    );
  }
}
