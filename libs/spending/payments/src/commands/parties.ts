import { Injectable } from '@nestjs/common';
import { type User, Users } from '#context/directory';
import type { Caller } from '#context/identity';
import { invalid } from '#core/validation';

export interface Parties {
  readonly userId: string;
  readonly agentId: string;
}

const SET_BY_THE_TASK = ['userId', 'agentId', 'utterance'] as const;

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
      if (sent.length > 0)
        throw invalid(...sent.map((name) => `${name} comes from the task, and may not be sent with a task token`));
      return { user: await this.users.byKey(principal.userKey), agentId: principal.id };
    }
    if (userId !== undefined && agentId !== undefined) return { user: await this.users.byId(userId), agentId };
    const missing = (['userId', 'agentId'] as const).filter((name) => request[name] === undefined);
    throw invalid(...missing.map((name) => `${name} is required`));
  }
}
