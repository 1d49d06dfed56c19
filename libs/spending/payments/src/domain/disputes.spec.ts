import { type Dispute, evolveDisputes, isChargedBack, lostMinor } from './disputes.js';
import type { DisputeEvent } from './events.js';

const about = { paymentId: 'pay_1', disputeId: 'du_1', stepId: 'step', amountMinor: 500, currency: 'USD' };
const opened: DisputeEvent = { type: 'DisputeOpened', ...about };
const withdrawn: DisputeEvent = { type: 'DisputeFundsWithdrawn', ...about, feeMinor: 15 };
const feeReturned: DisputeEvent = { type: 'DisputeFundsReinstated', ...about, amountMinor: 0, feeMinor: 15 };
const won: DisputeEvent = { type: 'DisputeClosed', ...about, result: 'won' };
const lost: DisputeEvent = { type: 'DisputeClosed', ...about, result: 'lost' };

it.each([
  ['an inquiry', [opened], false, 0],
  ['a chargeback', [opened, withdrawn], true, 0],
  ['a chargeback whose fee alone came back', [opened, withdrawn, feeReturned], true, 0],
  ['a lost dispute', [opened, withdrawn, lost], false, 500],
  ['a dispute lost and then won', [opened, withdrawn, lost, won], false, 0],
  ['the same, heard in the other order', [opened, withdrawn, won, lost], false, 0],
])('knows what %s leaves to refund', (_, events, blocksRefunds, goneMinor) => {
  const disputes = events.reduce<readonly Dispute[]>((known, event) => evolveDisputes(known, event, 0), []);
  expect([isChargedBack(disputes), lostMinor(disputes)]).toEqual([blocksRefunds, goneMinor]);
});
