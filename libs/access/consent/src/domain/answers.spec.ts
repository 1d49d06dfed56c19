import { DAY_MS } from '#core/time';
import {
  DECLINED,
  factsWith,
  given,
  GRANT,
  granted,
  MEDICATION,
  MEDICATION_TERMS,
  NOW,
  PIN,
  REQUEST,
  requested,
  REVOKED,
  STEPS,
  STEPS_TERMS,
  TASK_ENDED,
} from '../../test/user-stream.js';
import { approveRequest, declineRequest, type GrantChoice, readRequestReason, revokeGrant } from './answers.js';

const BY_USER = { requestId: REQUEST, as: 'user' } as const;
const BY_REVIEWER = { requestId: REQUEST, as: 'reviewer' } as const;

const approval = (choice: Partial<GrantChoice> = {}, changes: object = {}) => ({
  ...BY_USER,
  choice: { fields: ['health'], ...choice },
  facts: factsWith(),
  ...changes,
});

describe('approving', () => {
  it('grants what was requested once, and refuses a second approval that differs', () => {
    const stream = given(requested());
    expect(stream.when(approveRequest, approval())).toEqual([granted()]);
    expect(stream.when(approveRequest, approval())).toEqual([]);
    expect(stream.when(approveRequest, approval({ uses: 1 }))).toBe('request_not_pending');
  });

  it('grants only the chosen fields, dates and uses', () => {
    const asked = { from: '2027-02-01', to: '2027-02-28' };
    const stream = given(requested({ items: [STEPS_TERMS, MEDICATION_TERMS], range: asked }));
    expect(
      stream.when(approveRequest, approval({ fields: [STEPS], from: '2027-01-01', to: '2027-02-07', uses: 2 })),
    ).toEqual([granted({ asked, range: { from: '2027-02-01', to: '2027-02-07' }, uses: 2 })]);
  });

  it.each([
    ['field_not_requested', { fields: [MEDICATION] }],
    ['range_not_requested', { from: '2027-03-02' }],
    ['until_invalid', { until: NOW }],
    ['until_invalid', { until: NOW + 90 * DAY_MS + 1 }],
  ])('refuses with %s a choice of %j', (code, choice) => {
    const stream = given(requested({ range: { to: '2027-03-01' } }));
    expect(stream.when(approveRequest, approval(choice, { factor: PIN }))).toBe(code);
  });

  it("needs the user's factor for a sensitive field", () => {
    const items = [MEDICATION_TERMS];
    const stream = given(requested({ items }));
    expect(stream.when(approveRequest, approval())).toBe('factor_required');
    expect(stream.when(approveRequest, approval({}, { factor: PIN }))).toEqual([granted({ items, factor: PIN })]);
  });

  it('needs a factor for a field that has become sensitive since the request', () => {
    const facts = factsWith({ [STEPS]: { level: 2 } });
    expect(given(requested()).when(approveRequest, approval({}, { facts }))).toBe('factor_required');
  });

  it('needs a factor for a grant that outlasts the task', () => {
    const until = NOW + 90 * DAY_MS;
    const stream = given(requested());
    expect(stream.when(approveRequest, approval({ until }))).toBe('factor_required');
    expect(stream.when(approveRequest, approval({ until }, { factor: PIN }))).toEqual([
      granted({ standing: true, expiresAt: until, factor: PIN }),
    ]);
  });

  it('needs no factor from a reviewer', () => {
    const terms = { approver: 'reviewer', items: [MEDICATION_TERMS] };
    expect(given(requested(terms)).when(approveRequest, approval({}, BY_REVIEWER))).toEqual([granted(terms)]);
  });

  it('refuses a request that was declined, or that lapsed with its task, its time or a restore', () => {
    const restored = { facts: { ...factsWith(), voidBefore: NOW } };
    expect(given(requested(), DECLINED).when(approveRequest, approval())).toBe('request_not_pending');
    expect(given(requested(), TASK_ENDED).when(approveRequest, approval())).toBe('request_not_pending');
    expect(given(requested()).after(DAY_MS).when(approveRequest, approval())).toBe('request_not_pending');
    expect(given(requested()).when(approveRequest, approval({}, restored))).toBe('request_not_pending');
  });
});

it('declines a request once, and never one that was approved', () => {
  const stream = given(requested());
  expect(stream.when(declineRequest, BY_USER)).toEqual([DECLINED]);
  expect(stream.when(declineRequest, BY_USER)).toEqual([]);
  expect(given(requested(), granted()).when(declineRequest, BY_USER)).toBe('request_not_pending');
});

it('revokes a grant once, and finds none for a request that still waits', () => {
  const input = { grantId: GRANT, as: 'user' } as const;
  const stream = given(requested(), granted());
  expect(stream.when(revokeGrant, input)).toEqual([REVOKED]);
  expect(stream.when(revokeGrant, input)).toEqual([]);
  expect(given(requested()).when(revokeGrant, input)).toBe('grant_not_found');
});

it("records each time that a reviewer reads the agent's reason", () => {
  const read = { type: 'ConsentReasonRead', requestId: REQUEST };
  expect(given(requested({ approver: 'reviewer' }), read).when(readRequestReason, BY_REVIEWER)).toEqual([read]);
});

it("hides a user's request and grant from a reviewer", () => {
  const stream = given(requested());
  expect(stream.when(approveRequest, approval({}, BY_REVIEWER))).toBe('consent_request_not_found');
  expect(stream.when(declineRequest, BY_REVIEWER)).toBe('consent_request_not_found');
  expect(stream.when(readRequestReason, BY_REVIEWER)).toBe('consent_request_not_found');
  expect(stream.given(granted()).when(revokeGrant, { grantId: GRANT, as: 'reviewer' })).toBe('grant_not_found');
});
