import { continues, EMPTY_HEAD, headAfter, nextCommit } from './commit.js';

const said = { type: 'Said', text: '帮我续费会员，199元' };
const first = nextCommit('user-a', EMPTY_HEAD, { at: 1798761600000, command: 'Greet' }, [said, { type: 'Heard' }]);
const second = nextCommit('user-a', headAfter(first), {}, [{ type: 'Left' }]);

// Computed apart from this code, with Python's hashlib. Stored logs depend on them: they never change.
it('hashes format 1 as pinned', () => {
  expect(first.hash).toBe('3e48a93e65fb54489f5f4c69aec9b899310e3aad0803099af6b5d22cc583b317');
  expect(second.hash).toBe('a4fb865a4ad1e8f2e3d6b0c744b0bcca0e0bb7681b9d44e6f70e5b011ef2f921');
});

it.each([
  { format: 2 },
  { stream: 'user-b' },
  { revision: 3 },
  { eventCount: 2 },
  { previousHash: EMPTY_HEAD.hash },
  { body: '{}' },
])('notices a commit altered to %j', (change) => {
  expect(continues(headAfter(first), second)).toBe(true);
  expect(continues(headAfter(first), { ...second, ...change })).toBe(false);
});
