import { PolicyVersion } from '#context/policy';
import { EMPTY_HEAD, nextCommit } from '#core/event-log';
import { type Decider, parseCommit, withInput } from '#core/ledger';
import { restoredInput } from './recorded-input.js';

const decider = { name: 'Schedule', decide: () => [] };

interface Dated {
  readonly days: readonly Date[];
}

// The type check is the test here: it fails if one of these compiles without a `restore`.
// @ts-expect-error JSON turns a date into text.
const withDates: Decider<Dated> = decider;
// @ts-expect-error JSON keeps only the number of a policy version, however deep or optional it is.
export const withPolicy: Decider<{ facts?: { policy: PolicyVersion<object> } }> = decider;
// @ts-expect-error JSON empties a map.
export const withMap: Decider<{ limits: ReadonlyMap<string, number> | null }> = decider;
export const withPlainData: Decider<{ ids?: readonly string[]; limits: Record<string, number | null>; rest: unknown }> =
  decider;

it('gives a decider its input back only through `restore`, where that input is more than its JSON', () => {
  const input: Dated = { days: [new Date(0)] };
  const context = withInput({ at: 0, command: decider.name, actor: [], traceId: '', writer: '' }, input);
  const commit = parseCommit({ ...nextCommit('user-1', EMPTY_HEAD, context, [{ type: 'Scheduled' }]), position: 1 });
  const policy = (_: string, version: number) => new PolicyVersion(version, {});
  const restoring: Decider<Dated> = {
    ...decider,
    restore: ({ days }: { days: string[] }) => ({ days: days.map((day) => new Date(day)) }),
  };

  expect(restoredInput(withDates, commit, policy)).toEqual({ days: ['1970-01-01T00:00:00.000Z'] });
  expect(restoredInput(restoring, commit, policy)).toEqual(input);
});
