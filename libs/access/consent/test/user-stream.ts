import { DirectoryModule } from '#context/directory';
import { enrolFactor, type Factor, IdentityModule } from '#context/identity';
import { PolicyVersion } from '#context/policy';
import { TasksModule } from '#context/tasks';
import { Features } from '#core/features';
import { type Decider, type DomainEvent, streamId } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { DAY_MS } from '#core/time';
import { MemoryStream } from '../../../core/ledger/test/memory-stream.js';
import { ACCESS_POLICY } from '../src/domain/default-policy.js';
import type { AccessPolicy } from '../src/domain/policy.js';
import { consentSlice } from '../src/domain/state.js';
import { CONSENT_RULES_VERSION, type ConsentFacts } from '../src/domain/task-permissions.js';

export const NOW = Date.parse('2027-03-01T00:00Z');
export const TASK_ENDS_AT = NOW + DAY_MS;
export const PIN: Factor = { factorId: 'fac_pin', type: 'pin' };

/** Levels 1, 2 and 4 of the default tree. */
export const STEPS = 'health.vitals.steps';
export const MEDICATION = 'health.medication.current';
export const VARIANTS = 'health.genetic.variants';

export const idOf = (prefix: string, serial = 1) => streamId(prefix, 'a'.repeat(24), String(serial).padStart(24, '0'));
export const [TASK, REQUEST, GRANT, ACCESS] = [idOf('tsk'), idOf('req'), idOf('grt'), idOf('acc')];

export const DOCTOR = { id: 'doctor', version: 1, roles: ['health_assistant'], enabled: true, model: 'local' } as const;
export const REQUESTER = {
  taskId: TASK,
  purpose: 'medical_consultation',
  recipient: { agentId: 'doctor', model: 'local' },
};

/** The default policy, with these nodes replaced. */
export function factsWith(nodes: AccessPolicy['nodes'] = {}): ConsentFacts {
  const { defaults } = ACCESS_POLICY;
  const policy = new PolicyVersion(1, { ...defaults, nodes: { ...defaults.nodes, ...nodes } });
  return { rules: CONSENT_RULES_VERSION, policy };
}

export const raw = (field: string) => ({ field, operation: 'read', form: { kind: 'raw' } }) as const;
export const STEPS_TERMS = { ...raw(STEPS), level: 1, strong: false, once: false, maxUseSeconds: 3_600 };
export const MEDICATION_TERMS = { ...raw(MEDICATION), level: 2, strong: true, once: false, maxUseSeconds: 3_600 };

export const taskOpened = (changes: object = {}) => ({
  type: 'TaskOpened',
  taskId: TASK,
  agentId: 'doctor',
  purpose: REQUESTER.purpose,
  ancestors: [],
  mounts: [],
  expiresAt: TASK_ENDS_AT,
  ...changes,
});

const REQUEST_TERMS = {
  requestId: REQUEST,
  ...REQUESTER,
  ancestors: [],
  approver: 'user',
  items: [STEPS_TERMS],
  range: {},
  expiresAt: TASK_ENDS_AT,
};

export const requested = (changes: object = {}) => ({
  type: 'ConsentRequested',
  ...REQUEST_TERMS,
  accessId: ACCESS,
  sealedReason: 'sealed reason',
  ...changes,
});

export const granted = (changes: object = {}) => ({
  type: 'ConsentGranted',
  ...REQUEST_TERMS,
  grantId: GRANT,
  asked: {},
  standing: false,
  ...changes,
});

export const DECLINED = { type: 'ConsentDeclined', requestId: REQUEST };
export const REVOKED = { type: 'GrantRevoked', requestId: REQUEST, grantId: GRANT };
export const TASK_ENDED = { type: 'TaskEnded', taskId: TASK };

export class DecidingStream extends MemoryStream {
  /** Appends what is decided, and returns the events as they would be stored, or the refusal's code. */
  when<Input>(decider: Decider<Input>, input: Input) {
    const decided = decider.decide(this, input);
    if (decided instanceof Refusal) return decided.code;
    this.given(...decided);
    return JSON.parse(JSON.stringify(decided)) as unknown;
  }

  after(ms: number) {
    this.now += ms;
    return this;
  }
}

/** The stream of a user who has a PIN and a doctor's task, and then these events. */
export function given(...events: DomainEvent[]) {
  const { slices } = new Features([DirectoryModule, IdentityModule, TasksModule]);
  const stream = new DecidingStream([...slices, consentSlice], NOW);
  stream.run(enrolFactor, { factor: PIN, sessionOpenedAt: NOW });
  return stream.given(taskOpened(), ...events);
}
