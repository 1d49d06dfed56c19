import { policySlice } from '#context/policy';
import { DecidingStream, NOW } from '../../test/user-stream.js';
import { changeAccessPolicy, moveAccessPolicy, policyChangesSlice, readPolicyContext } from './policy-change.js';

const OVERRIDE = { effect: 'allow', agents: ['doctor'], override: true } as const;
const FIRST = {
  nodes: { health: {}, 'health.steps': {} },
  purposes: { care: { roles: ['nurse'], fields: ['health'] } },
};
const OVERRIDDEN = { ...FIRST, nodes: { health: {}, 'health.steps': { rules: [OVERRIDE] } } };
const sealedContext = 'sealed context';

const published = (version: number, document: object) => ({
  type: 'PolicyPublished',
  kind: 'access',
  version,
  document,
});
const changed = (nodes: string[], purposes: string[] = []) => ({
  type: 'AccessPolicyChanged',
  version: 2,
  nodes,
  purposes,
  sealedContext,
});
const override = (type: string) => ({ type, node: 'health.steps', rule: OVERRIDE });

const given = (document: object) =>
  new DecidingStream([policySlice, policyChangesSlice], NOW).given(published(1, document));

it('merges a change into the policy, and names what it changed', () => {
  const change = { put: { nodes: { profile: { level: 1 } } }, remove: { purposes: ['care'] }, sealedContext };
  expect(given(FIRST).when(changeAccessPolicy, change)).toEqual([
    published(2, { nodes: { ...FIRST.nodes, profile: { level: 1 } }, purposes: {} }),
    changed(['profile'], ['care']),
  ]);
});

it('publishes nothing for the same policy in another order', () => {
  const replace = { nodes: { 'health.steps': {}, health: {} } };
  expect(given(FIRST).when(changeAccessPolicy, { replace, sealedContext })).toEqual([]);
});

it('records each override that is set or removed', () => {
  expect(given(FIRST).when(changeAccessPolicy, { replace: OVERRIDDEN, sealedContext })).toEqual([
    published(2, OVERRIDDEN),
    changed(['health.steps']),
    override('OverrideSet'),
  ]);
  expect(given(OVERRIDDEN).when(changeAccessPolicy, { replace: FIRST, sealedContext })).toEqual([
    published(2, FIRST),
    changed(['health.steps']),
    override('OverrideRemoved'),
  ]);
});

it.each([
  ['policy_invalid', { remove: { nodes: ['health'] } }],
  ['policy_invalid', { remove: { nodes: ['profile'] } }],
  ['policy_changed', { replace: OVERRIDDEN, ifVersion: [7] }],
])('refuses with %s the change %j', (code, change) => {
  expect(given(FIRST).when(changeAccessPolicy, { ...change, sealedContext })).toBe(code);
});

it("records a candidate's override when it is staged, and again when it is promoted", () => {
  const stream = given(FIRST);
  expect(
    stream.when(moveAccessPolicy, { kind: 'access', action: 'stage', document: OVERRIDDEN, sealedContext }),
  ).toEqual([{ ...published(2, OVERRIDDEN), type: 'PolicyStaged' }, override('OverrideStaged')]);
  expect(stream.when(moveAccessPolicy, { kind: 'access', action: 'promote', version: 2, sealedContext })).toEqual([
    published(2, OVERRIDDEN),
    changed(['health.steps']),
    override('OverrideSet'),
  ]);
});

it('stages no candidate that could not be published', () => {
  const document = { ...FIRST, nodes: {} };
  expect(given(FIRST).when(moveAccessPolicy, { kind: 'access', action: 'stage', document, sealedContext })).toBe(
    'policy_invalid',
  );
});

it('records that an auditor opened a change, and finds none for the defaults', () => {
  const stream = given(FIRST).given(published(2, OVERRIDDEN), changed(['health.steps']));
  expect(stream.when(readPolicyContext, { version: 2, sealedReason: 'why' })).toEqual([
    { type: 'PolicyContextRead', version: 2, sealedReason: 'why' },
  ]);
  expect(stream.when(readPolicyContext, { version: 1, sealedReason: 'why' })).toBe('policy_change_not_found');
});
