import type { INestApplicationContext } from '@nestjs/common';
import { type Command, CommandBus } from '@nestjs/cqrs';
import type { GrantChoice } from '#access/consent';
import {
  type AgentCaller,
  type Caller,
  callerOf,
  type KeyRole,
  type Principal,
  type UserCaller,
} from '#context/identity';
import { Refusal } from '#core/refusal';
import { DAY_MS } from '#core/time';
import type { Link } from '../world/link.js';
import { Random } from '../world/random.js';
import type { World } from '../world/world.js';

/** Text that must never be found in the log or a read model. */
export const PRIVATE = 'hushhush';
export const PIN = { type: 'pin', pin: '739184' } as const;

export interface Person {
  readonly userId: string;
  readonly userKey: string;
}

/** What the caller knows of its own request, for the model to hold the ledger to. */
export interface Asked {
  readonly userKey?: string;
  readonly id?: string;
  readonly key?: string;
  readonly body?: object;
  /** The amount in the user's words. */
  readonly saidMinor?: number;
  readonly shownMinor?: number;
  readonly choice?: GrantChoice;
  readonly pin?: 'right' | 'wrong';
}

export interface Exchange extends Asked {
  readonly action: string;
  readonly number: number;
  readonly traceId: string;
  /** The end of the log when it was sent, five seconds before that, and when it was answered. */
  readonly sentAt: number;
  readonly longBefore: number;
  answeredAt?: number;
  readonly sentElapsed: number;
  /** The true time of day of the request, and the latest that the machine's clock told before the answer. */
  readonly sentTime: number;
  answeredTime?: number;
  readonly sentAfterLoss: boolean;
  answeredAfterLoss?: boolean;
  /** Its instance's clock was far off from the request until the answer. */
  outOfStep?: boolean;
  reply?: { id?: string; status?: string; refundedMinor?: number; accessId?: string; data?: object };
  replayed?: boolean;
  refusal?: Refusal;
}

export interface Session {
  readonly app: INestApplicationContext;
  readonly run: <Result>(command: Command<Result>) => Promise<Result>;
  readonly as: (role: KeyRole, id?: string) => Caller;
  readonly asUser: (person: Person) => UserCaller;
  readonly asAgent: (id: string, taskId: string, person: Person) => AgentCaller;
}

/** Everyone who calls the service. Each call goes to any instance that is up, and is written down with its answer. */
export class Client {
  readonly random: Random;
  readonly exchanges: Exchange[] = [];
  private readonly open = new Map<Exchange, Link>();
  private closed = false;
  private keys = 0;

  constructor(readonly world: World) {
    this.random = new Random(world.seed, 2);
  }

  get isWaiting(): boolean {
    return [...this.open.values()].some(({ alive }) => alive);
  }

  close(): void {
    this.closed = true;
  }

  freshKey(): string {
    return `key-${++this.keys}`;
  }

  /** Undefined unless it succeeded and the answer arrived. */
  async send<Result>(
    action: string,
    asked: Asked,
    call: (session: Session) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { world } = this;
    const instance = this.random.recent(world.instances.filter(({ app }) => app));
    if (this.closed || !instance?.app) return undefined;
    const { app, link, name, wrongClock } = instance;
    const number = this.exchanges.length + 1;
    const traceId = number.toString(16).padStart(32, '0');
    const longBefore = world.positionAt(world.timeline.elapsed - 5_001);
    const { elapsed: sentElapsed, now: sentTime } = world.timeline;
    const sent = { sentAt: world.position, sentElapsed, sentTime, sentAfterLoss: !!world.loss };
    const exchange: Exchange = { ...asked, ...sent, action, number, traceId, longBefore };
    this.exchanges.push(exchange);
    world.note(`> ${action}`, name, `#${number} ${JSON.stringify(asked)}`);

    this.open.set(exchange, link);
    const [settled] = await Promise.allSettled([call(this.session(app, traceId))]);
    this.open.delete(exchange);
    if (!link.alive) {
      world.note('< no answer', name, `#${number}`);
      return undefined;
    }
    exchange.outOfStep = world.timeline.elapsed < wrongClock.until;
    this.record(exchange, settled);
    const outcome = exchange.refusal?.code ?? exchange.reply?.status ?? (exchange.reply ? 'ok' : 'outage');
    world.note(
      `< ${action}: ${exchange.replayed ? 'replayed' : outcome}`,
      name,
      `#${number} ${exchange.reply?.id ?? ''}`,
    );
    return settled.status === 'fulfilled' ? settled.value : undefined;
  }

  private record(exchange: Exchange, settled: PromiseSettledResult<unknown>): void {
    exchange.answeredAt = this.world.position;
    const { timeline, jump, loss } = this.world;
    exchange.answeredTime = timeline.now + (jump && exchange.sentElapsed <= jump.endedAt ? jump.byMs : 0);
    exchange.answeredAfterLoss = !!loss;
    if (settled.status === 'fulfilled') {
      const value = (settled.value ?? {}) as { result?: object; replayed?: boolean };
      exchange.reply = value.result ?? (value as object);
      exchange.replayed = value.replayed;
      return;
    }
    if (settled.reason instanceof Refusal) exchange.refusal = settled.reason;
    this.world.failed(settled.reason);
  }

  private session(app: INestApplicationContext, traceId: string): Session {
    const caller = <Who extends Principal>(who: Who): Caller<Who> => callerOf(who, traceId);
    const now = this.world.timeline.now + this.world.jumpMs;
    return {
      app,
      run: (command) => app.get(CommandBus).execute(command),
      as: (role, id = role) => caller({ role, id }),
      asUser: ({ userKey }) => caller({ role: 'user', id: 'session', userKey, openedAt: now }),
      asAgent: (id, taskId, { userKey }) =>
        caller({
          role: 'agent',
          id,
          taskId,
          userKey,
          actor: [{ role: 'agent', id }],
          traceId,
          expiresAt: now + DAY_MS,
        }),
    };
  }
}
