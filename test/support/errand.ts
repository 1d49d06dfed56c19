import type { AccessView, GrantView, ReadResult } from '#access/consent';
import type { CommitView } from '#oversight/trail';
import type { TaskWithToken } from '#context/tasks';
import { Payer } from './payer.js';
import { eventually, Service } from './service.js';

export const STEPS = 'health.vitals.steps';
export const WEIGHT = 'health.vitals.weight';
export const MEDICATION = 'health.medication.current';
export const GENES = 'health.genetic.variants';
export const REASON = 'to see whether you have exercised enough';

/** With the agent `coach`, and read models that have started. */
export async function startService() {
  const service = await Service.create();
  await saveAgent(service, 'coach');
  await eventually(() => service.call(service.keys.auditor, 'GET /v1/audit/accesses'));
  return service;
}

export function saveAgent(service: Service, id: string, fields: object = {}) {
  return service.call(service.keys.admin, `PUT /v1/agents/${id}`, {
    name: 'Coach',
    roles: ['health_assistant'],
    ...fields,
  });
}

/** A task, with its agent's token and its user's session. */
export class Errand {
  constructor(
    readonly user: Payer,
    readonly task: TaskWithToken,
  ) {}

  /** For a new user, unless one is given. */
  static async open(service: Service, fields: object = {}, user?: Payer) {
    user ??= await Payer.create(service);
    const body = {
      userId: user.userId,
      agentId: 'coach',
      purpose: 'fitness_coaching',
      utterance: '我今天运动量够吗',
      ...fields,
    };
    return new Errand(user, await service.call<TaskWithToken>(service.keys.orchestrator, 'POST /v1/tasks', body));
  }

  get service() {
    return this.user.service;
  }

  /** Another task of the same user. */
  next(fields?: object) {
    return Errand.open(this.service, fields, this.user);
  }

  async subTask(fields: object = {}) {
    const route = `POST /v1/tasks/${this.task.id}/subtasks`;
    return new Errand(this.user, await this.service.call<TaskWithToken>(this.service.keys.orchestrator, route, fields));
  }

  tryRead(fields: string[], options: object = {}, service = this.service) {
    return service.request<ReadResult>(this.task.token, 'POST /v1/data/reads', { fields, reason: REASON, ...options });
  }

  async read(fields: string[], options?: object, service?: Service) {
    const { status, body } = await this.tryRead(fields, options, service);
    expect([status, body.detail]).toEqual([200, undefined]);
    return body;
  }

  approve(requestId: string | undefined, body: object) {
    return this.user.request<GrantView>(`POST /v1/consent-requests/${requestId!}/approve`, body);
  }

  /** Asks, and has the user approve all of it. */
  async grant(fields: string[], options?: object, approval: object = {}) {
    const { requestId } = await this.read(fields, options);
    const { status, body } = await this.approve(requestId, { fields, ...approval });
    expect([status, body.detail]).toEqual([200, undefined]);
    return body;
  }

  end() {
    return this.service.call(this.service.keys.orchestrator, `POST /v1/tasks/${this.task.id}/end`);
  }

  audited(query = '') {
    return this.service.all<AccessView>(
      this.service.keys.auditor,
      `/v1/audit/accesses?userId=${this.user.userId}${query}`,
    );
  }

  /** Oldest first. */
  async commits() {
    const path = `/v1/audit/trail?traceId=${this.task.traceId}`;
    return (await this.service.all<CommitView>(this.service.keys.auditor, path)).sort(
      (a, b) => a.position - b.position,
    );
  }

  async eventTypes() {
    return (await this.commits()).flatMap(({ events }) => events.map(({ type }) => type));
  }
}

export const whyWithheld = ({ withheld }: ReadResult) =>
  Object.fromEntries(withheld.map(({ field, code }) => [field, code]));
