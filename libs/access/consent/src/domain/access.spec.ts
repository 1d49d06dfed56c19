import { HOUR_MS } from '#core/time';
import {
  ACCESS,
  DECLINED,
  DOCTOR,
  factsWith,
  given,
  GRANT,
  granted,
  idOf,
  MEDICATION,
  MEDICATION_TERMS,
  PIN,
  raw,
  REQUEST,
  requested,
  REQUESTER,
  REVOKED,
  STEPS,
  STEPS_TERMS,
  TASK,
  TASK_ENDED,
  taskOpened,
  VARIANTS,
} from '../../test/user-stream.js';
import { type AccessInput, decideAccess, Fetched, readAccessContext } from './access.js';
import type { Want } from './events.js';
import type { DateRange } from './forms.js';
import type { LabelledDocument } from './plan.js';

const SEALED = { sealedReason: 'sealed reason', sealedContext: 'sealed context' };
const MARCH = { from: '2027-03-01', to: '2027-03-31' };

function check(wants: Want[], changes: Partial<AccessInput> = {}): AccessInput {
  return {
    via: 'check',
    asks: true,
    claim: { taskId: TASK, agents: [DOCTOR] },
    facts: factsWith(),
    subject: { wants, range: {} },
    accessId: ACCESS,
    requestIds: { user: REQUEST, reviewer: idOf('req', 2) },
    ...SEALED,
    ...changes,
  };
}

const ABOUT = { accessId: ACCESS, via: 'check', ...REQUESTER, sealedReason: SEALED.sealedReason };
const STEPS_RELEASED = { ...raw(STEPS), level: 1, grantId: GRANT, range: {}, records: [] };
const accessed = (items: object[], changes: object = {}) => ({ type: 'DataAccessed', ...ABOUT, items, ...changes });
const denied = (want: Want, code: string, changes: object = {}) => ({
  type: 'AccessDenied',
  ...ABOUT,
  ...SEALED,
  items: [{ ...want, code }],
  ...changes,
});

const STEPS_CHECK = check([raw(STEPS)]);
/** Gives no reason, so a missing consent shows as a denial. */
const SILENT_CHECK = check([raw(STEPS)], { asks: false });
const NO_CONSENT = [denied(raw(STEPS), 'consent_required')];

describe('without a grant', () => {
  it('asks the user once, however often the agent tries', () => {
    const stream = given();
    expect(stream.when(decideAccess, STEPS_CHECK)).toEqual([requested()]);
    expect(stream.when(decideAccess, STEPS_CHECK)).toEqual([]);
  });

  it('denies the access when there is no reason to show the user', () => {
    expect(given().when(decideAccess, SILENT_CHECK)).toEqual(NO_CONSENT);
  });

  it('does not ask again for what was declined, but may ask for a lesser form', () => {
    const total = { ...raw(STEPS), form: { kind: 'aggregate', statistic: 'sum' } } as const;
    const stream = given(requested(), DECLINED);
    expect(stream.when(decideAccess, STEPS_CHECK)).toEqual([denied(raw(STEPS), 'consent_declined')]);
    expect(stream.when(decideAccess, check([total]))).toEqual([requested({ items: [{ ...STEPS_TERMS, ...total }] })]);
  });

  it('raises no eleventh request in one task', () => {
    const open = Array.from({ length: 10 }, (_, at) => requested({ requestId: idOf('req', 10 + at), items: [] }));
    expect(given(...open.slice(1)).when(decideAccess, STEPS_CHECK)).toEqual([requested()]);
    expect(given(...open).when(decideAccess, STEPS_CHECK)).toEqual([denied(raw(STEPS), 'too_many_requests')]);
  });

  it("asks a reviewer for the organisation's sensitive data, and nobody for its ordinary data", () => {
    const facts = (level: number) => factsWith({ [STEPS]: { owner: 'organisation', level } });
    expect(given().when(decideAccess, check([raw(STEPS)], { facts: facts(2) }))).toEqual([
      requested({
        requestId: idOf('req', 2),
        approver: 'reviewer',
        items: [{ ...STEPS_TERMS, level: 2, strong: true }],
      }),
    ]);
    expect(given().when(decideAccess, check([raw(STEPS)], { facts: facts(1) }))).toEqual([
      accessed([{ ...raw(STEPS), level: 1, range: {}, records: [] }]),
    ]);
  });
});

describe('with a grant', () => {
  it('records denials, then requests, then what is released', () => {
    expect(given(granted()).when(decideAccess, check([raw(STEPS), raw(MEDICATION), raw(VARIANTS)]))).toEqual([
      denied(raw(VARIANTS), 'outside_purpose'),
      requested({ items: [MEDICATION_TERMS] }),
      accessed([STEPS_RELEASED]),
    ]);
  });

  it('keeps the sealed context of a sensitive access', () => {
    const stream = given(granted({ items: [MEDICATION_TERMS], factor: PIN }));
    expect(stream.when(decideAccess, check([raw(MEDICATION)]))).toEqual([
      accessed([{ ...STEPS_RELEASED, field: MEDICATION, level: 2 }], SEALED),
    ]);
  });

  it('counts each use, but not a call that only asks', () => {
    const stream = given(granted({ uses: 1 }));
    expect(stream.when(decideAccess, { ...STEPS_CHECK, asksOnly: true })).toEqual([]);
    expect(stream.when(decideAccess, SILENT_CHECK)).toEqual([accessed([STEPS_RELEASED])]);
    expect(stream.when(decideAccess, SILENT_CHECK)).toEqual(NO_CONSENT);
  });

  it('ends the grant an hour after its first use', () => {
    const stream = given(granted()).after(2 * HOUR_MS);
    expect(stream.when(decideAccess, SILENT_CHECK)).toEqual([accessed([STEPS_RELEASED])]);
    expect(stream.after(HOUR_MS - 1).when(decideAccess, SILENT_CHECK)).toEqual([accessed([STEPS_RELEASED])]);
    expect(stream.after(1).when(decideAccess, SILENT_CHECK)).toEqual(NO_CONSENT);
  });

  it.each([
    ['it is revoked', [REVOKED]],
    ['a freeze, even one that was lifted', [{ type: 'UserFrozen' }, { type: 'UserUnfrozen' }]],
  ])('releases nothing after %s', (_, events) => {
    expect(given(granted(), ...events).when(decideAccess, SILENT_CHECK)).toEqual(NO_CONSENT);
  });

  it('releases nothing once the tree demands a factor that the grant was made without', () => {
    const facts = factsWith({ [STEPS]: { level: 2 } });
    expect(given(granted()).when(decideAccess, { ...SILENT_CHECK, facts })).toEqual(NO_CONSENT);
  });

  it('does not follow the agent to a cloud model', () => {
    const claim = { taskId: TASK, agents: [{ ...DOCTOR, model: 'cloud' }] } as const;
    expect(given(granted()).when(decideAccess, { ...SILENT_CHECK, claim })).toEqual([
      denied(raw(STEPS), 'consent_required', { recipient: { agentId: 'doctor', model: 'cloud' } }),
    ]);
  });

  it('serves another task only if it is a standing grant', () => {
    const taskId = idOf('tsk', 2);
    const input = { ...SILENT_CHECK, claim: { taskId, agents: [DOCTOR] } } as const;
    expect(given(granted(), taskOpened({ taskId })).when(decideAccess, input)).toEqual([
      denied(raw(STEPS), 'consent_required', { taskId }),
    ]);
    expect(given(granted({ standing: true }), TASK_ENDED, taskOpened({ taskId })).when(decideAccess, input)).toEqual([
      accessed([STEPS_RELEASED], { taskId }),
    ]);
  });

  it('is stopped by a freeze, by switching the agent off, and by the end of the task', () => {
    const claim = { taskId: TASK, agents: [{ ...DOCTOR, enabled: false }] } as const;
    expect(given(granted(), { type: 'UserFrozen' }).when(decideAccess, STEPS_CHECK)).toEqual([
      denied(raw(STEPS), 'user_frozen'),
    ]);
    expect(given(granted()).when(decideAccess, { ...STEPS_CHECK, claim })).toEqual([
      denied(raw(STEPS), 'agent_disabled'),
    ]);
    expect(given(granted(), TASK_ENDED).when(decideAccess, STEPS_CHECK)).toBe('task_ended');
  });

  it('records an override before the access that it allowed', () => {
    const facts = factsWith({
      'health.vitals': { level: 1, rules: [{ effect: 'deny' }] },
      [STEPS]: { rules: [{ effect: 'allow', agents: ['doctor'], override: true }] },
    });
    expect(given(granted()).when(decideAccess, { ...STEPS_CHECK, facts })).toEqual([
      {
        type: 'OverrideUsed',
        accessId: ACCESS,
        field: STEPS,
        rule: { node: STEPS, index: 0 },
        beats: { node: 'health.vitals', index: 0 },
      },
      accessed([STEPS_RELEASED], SEALED),
    ]);
  });

  it('answers four different questions about a field, and repeats of them, but no fifth', () => {
    const question = (threshold: number): Want => ({
      ...raw(STEPS),
      form: { kind: 'answer', statistic: 'sum', comparison: '>=', threshold },
    });
    const stream = given(granted({ items: [1, 2, 3, 4, 5].map((each) => ({ ...STEPS_TERMS, ...question(each) })) }));
    const ask = (threshold: number) => stream.when(decideAccess, check([question(threshold)]));
    for (const each of [1, 2, 3, 4])
      expect(ask(each)).toEqual([accessed([{ ...STEPS_RELEASED, ...question(each), metered: true }])]);
    expect(ask(5)).toEqual([denied(question(5), 'too_many_questions')]);
    expect(ask(1)).toEqual([accessed([{ ...STEPS_RELEASED, ...question(1) }])]);
  });
});

describe('a read', () => {
  const read = (range: DateRange) =>
    check([raw(STEPS)], { via: 'read', fetched: { [STEPS]: new Fetched(range, ['rec_1', 'rec_2']) } });

  it('records the ids of the records, and the dates that the grant left', () => {
    expect(given(granted({ range: MARCH })).when(decideAccess, read(MARCH))).toEqual([
      accessed([{ ...STEPS_RELEASED, range: MARCH, records: ['rec_1', 'rec_2'] }], { via: 'read' }),
    ]);
  });

  it('is refused when it fetched other dates than the grant now covers', () => {
    expect(given(granted({ range: MARCH })).when(decideAccess, read({}))).toBe('access_changed');
  });

  it('is refused when a denial would be recorded without its context', () => {
    const input = { ...read({}), asks: false, sealedContext: undefined };
    expect(given(granted(), REVOKED).when(decideAccess, input)).toBe('access_changed');
  });
});

describe('a filter', () => {
  const filter = (...documents: LabelledDocument[]) => check([], { subject: { documents, range: {} } });
  const withheld = (field: string, code: string) =>
    denied(raw(field), code, { items: [{ ...raw(field), code, records: ['doc_1'] }] });

  it.each([
    ['unlabelled', [], 'own', '*'],
    ['other_subject', [STEPS], 'other', STEPS],
    ['subject_unknown', [STEPS], 'none', STEPS],
    ['outside_purpose', [STEPS, VARIANTS], 'own', VARIANTS],
  ] as const)('withholds a whole document as %s, and passes the others', (code, labels, subject, field) => {
    const input = filter({ record: 'doc_1', labels, subject }, { record: 'doc_2', labels: [STEPS], subject: 'own' });
    expect(given(granted()).when(decideAccess, input)).toEqual([
      withheld(field, code),
      accessed([{ ...STEPS_RELEASED, records: ['doc_2'] }]),
    ]);
  });

  it('passes no document under a grant for only some dates', () => {
    const input = filter({ record: 'doc_1', labels: [STEPS], subject: 'own' });
    expect(given(granted({ range: MARCH })).when(decideAccess, input)).toEqual([withheld(STEPS, 'dates_limited')]);
  });
});

it('records that an auditor opened a sealed context, and finds none for an ordinary access', () => {
  const input = { accessId: ACCESS, sealedReason: 'why' };
  expect(given(...NO_CONSENT).when(readAccessContext, input)).toEqual([{ type: 'AccessContextRead', ...input }]);
  expect(given(accessed([STEPS_RELEASED])).when(readAccessContext, input)).toBe('access_context_not_found');
});
