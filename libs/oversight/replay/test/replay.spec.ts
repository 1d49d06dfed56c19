import type { SqliteLog, StoredCommit } from '#core/event-log';
import { correctClock, type RecordedEvent } from '#core/ledger';
import { PAYMENT_POLICY } from '#spending/payments';
import { isInRollout, movePolicy, PolicyVersion, publishPolicy } from '#context/policy';
import { MINUTE_MS } from '#core/time';
import { MemoryStream, refusalOf } from '../../../core/ledger/test/memory-stream.js';
import { proposePayment } from '../../../spending/payments/src/domain/propose.js';
import { yuan } from '../../../spending/payments/test/wallet.js';
import { FiledEvents } from '../src/filed-events.js';
import {
  approveUnsealing,
  endUnsealing,
  readSealedContent,
  requestUnsealing,
  unsealingsSlice,
} from '../../unsealing/src/domain/unsealing.js';
import { replay } from '../src/replay.js';
import { Journal, PAYING, STREAM } from './journal.js';

const kind = PAYMENT_POLICY.name;
const findingsOf = (journal: Journal) => journal.inLog(async (log) => (await replay(log, PAYING)).findings);

function regular() {
  const journal = new Journal();
  journal.spend(yuan(1));
  journal.after(3_600).spend(yuan(5));
  return journal;
}

/** Pays under the wallet's policy, naming it as that version. */
function payUnder(journal: Journal, version: number, amountMinor: number) {
  const proposal = journal.proposal(amountMinor);
  journal.run(proposePayment, {
    ...proposal,
    facts: { ...proposal.facts, policy: new PolicyVersion(version, journal.policy) },
  });
}

describe('replay', () => {
  it('bears an honest log out, and counts all of it', async () => {
    const journal = regular();
    expect(await journal.inLog((log) => replay(log, PAYING))).toMatchObject({
      faults: 0,
      streams: 2,
      commits: journal.entries!.length,
      commands: { ProposePayment: 2, ConfirmPayment: 1, RecordCharge: 2 },
    });
  });

  it('names a value that was changed, though the hashes were made to fit', async () => {
    const journal = regular();
    const charge = journal.last('RecordCharge');
    charge.events = charge.events.map((event) => ({ ...event, amountMinor: 1 }));
    expect(await findingsOf(journal)).toMatchObject([
      {
        kind: 'differs',
        stream: STREAM,
        command: 'RecordCharge',
        changes: [{ path: ['Executed', 'amountMinor'], before: 1, after: 500 }],
      },
    ]);
  });

  it('finds a payment that went through alone when the policy in force would have asked', async () => {
    const journal = regular().limit({ autoMaxMinor: yuan(100) });
    journal.pay(yuan(40));
    expect(await findingsOf(journal)).toMatchObject([
      { kind: 'differs', detail: expect.stringMatching(/PaymentAuthorized, and now gives .*ConfirmationRequested/) },
    ]);
  });

  it.each([
    ['unknown_command', { command: 'GiveMoneyAway' }],
    ['refused', { input: { paymentId: 'pay_none', outcome: { status: 'succeeded' } } }],
    ['failed', { input: null }],
  ])('reports %s, and goes on', async (fault, forgery) => {
    const journal = regular();
    Object.assign(journal.last('RecordCharge'), forgery);
    journal.after(60).spend(yuan(6));
    expect((await findingsOf(journal)).map((finding) => finding.kind)).toEqual([fault]);
  });

  it.each<[string, (commit: StoredCommit) => StoredCommit[]]>([
    ['altered', (commit) => [{ ...commit, body: commit.body.replace('"trace"', '"other"') }]],
    ['without its first commit', (commit) => (commit.revision === 0 ? [] : [commit])],
  ])('reports a stream that is %s', async (_, damage) => {
    const { findings } = await regular().inLog((log) => {
      const damaged = (commits: StoredCommit[]) =>
        commits.flatMap((commit) => (commit.stream === STREAM ? damage(commit) : [commit]));
      const view: Partial<SqliteLog> = {
        lastPosition: () => log.lastPosition(),
        read: async (...range) => damaged(await log.read(...range)),
        readAll: async (...range) => damaged(await log.readAll(...range)),
      };
      return replay(view as SqliteLog, PAYING);
    });
    expect(new Set(findings.map((finding) => finding.kind))).toEqual(new Set(['broken_chain']));
  });

  it('lets an instance lag behind a change, but not use an old version for ever', async () => {
    const journal = regular();
    journal.govern(publishPolicy, { kind, sections: { velocity: { perMinute: 0, perDay: 0 } } });
    journal.after(4).pay(yuan(2));
    expect(await findingsOf(journal)).toEqual([]);
    journal.after(3_600).pay(yuan(3));
    expect(await findingsOf(journal)).toMatchObject([{ kind: 'policy_not_in_force' }]);
  });

  // The journal's user is at place 97 of 100 while version 1 is in force.
  it.each([
    [undefined, ['policy_not_in_force']],
    [{ agents: [], percent: 97 }, ['policy_not_in_force']],
    [{ agents: [], percent: 98 }, []],
  ])('holds a decision under a candidate to its rollout of %j', async (rollout, faults) => {
    const journal = regular().limit({ autoMaxMinor: yuan(100) });
    journal.govern(movePolicy, { kind, action: 'stage', document: journal.policy, rollout });
    payUnder(journal, 2, yuan(40));
    journal.govern(movePolicy, { kind, action: 'withdraw' });
    expect((await findingsOf(journal)).map((finding) => finding.kind)).toEqual(faults);
  });
});

it('recalls the same events once they have overflowed to disk', () => {
  const [small, large] = [new FiledEvents(7), new FiledEvents()];
  for (let revision = 0; revision < 100; revision++)
    for (const filed of [small, large])
      filed.add(`key ${revision % 11}`, { revision, event: { type: '付' } } as RecordedEvent);
  for (let key = 0; key <= 11; key++) expect(small.under(`key ${key}`)).toEqual(large.under(`key ${key}`));
  expect(small.under('key 0')).toHaveLength(10);
  small.close();
});

it('rolls out to the share asked for, and keeps everyone in as it widens', () => {
  const userKeys = Array.from({ length: 1_000 }, (_, index) => (index * 4_294_967).toString(16).padStart(8, '0'));
  const covered = (percent: number, version = 3) =>
    userKeys.filter((userKey) => isInRollout({ agents: [], percent }, version, { userKey }));
  expect([0, 10, 50, 100].map((percent) => covered(percent).length)).toEqual([0, 100, 500, 1_000]);
  expect(covered(50)).toEqual(expect.arrayContaining(covered(10)));
  expect(covered(10, 4).filter((userKey) => covered(10).includes(userKey))).toEqual([]);
});

describe('an unsealing', () => {
  const [asker, approver] = [
    { role: 'auditor', id: 'a' },
    { role: 'reviewer', id: 'b' },
  ];
  const approval = { unsealingId: 'uns_1', by: approver };
  const reading = { ofTraceId: 't', subject: 'trace', by: asker };

  function asked() {
    const stream = new MemoryStream([unsealingsSlice], MINUTE_MS);
    const extent = { commits: 1, streams: 1 };
    stream.run(requestUnsealing, {
      unsealingId: 'uns_1',
      ofTraceId: 't',
      extent,
      minutes: 10,
      sealedReason: '',
      by: asker,
    });
    return stream;
  }

  it('lasts its minutes from the approval, which approving again does not extend', () => {
    const stream = asked();
    stream.now += 60 * MINUTE_MS;
    stream.run(approveUnsealing, approval);
    stream.now += 10 * MINUTE_MS - 1;
    expect(stream.run(approveUnsealing, approval)).toEqual([]);
    expect(stream.run(readSealedContent, reading)).toEqual(['SealedContentRead']);
    stream.now++;
    expect(refusalOf(() => stream.run(readSealedContent, reading))).toBe('unsealing_required');
    expect(refusalOf(() => stream.run(approveUnsealing, approval))).toBe('unsealing_not_pending');
  });

  it('outlives neither a correction of the clock, nor a revocation made while the clock was ahead', () => {
    const [corrected, revoked] = [asked(), asked()];
    for (const stream of [corrected, revoked]) stream.run(approveUnsealing, approval);
    corrected.run(correctClock, { from: 100 * MINUTE_MS });
    revoked.now = 100 * MINUTE_MS;
    revoked.run(endUnsealing, approval);
    revoked.now = MINUTE_MS;

    for (const stream of [corrected, revoked])
      expect(refusalOf(() => stream.run(readSealedContent, reading))).toBe('unsealing_required');
  });

  it('ends with a restore, and lapses when nobody answers in a day', () => {
    const [restored, ignored] = [asked(), asked()];
    restored.run(approveUnsealing, approval);
    expect(refusalOf(() => restored.run(readSealedContent, { ...reading, voidBefore: restored.now + 1 }))).toBe(
      'unsealing_required',
    );
    ignored.now += 24 * 60 * MINUTE_MS;
    expect(refusalOf(() => ignored.run(approveUnsealing, approval))).toBe('unsealing_not_pending');
  });
});
