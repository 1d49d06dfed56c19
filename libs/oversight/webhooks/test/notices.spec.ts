import { factsOf, kindOf, kindsFor, type NoticeEvent } from '../src/domain/notices.js';

const event = (type: string, fields: object = {}) => ({ type, ...fields }) as NoticeEvent;

it('tells finance alone of a break, with its difference and without its sealed note', () => {
  const difference = { amountMinor: -300, currency: 'CNY' };
  const about = { breakId: 'brk_1', concerns: 'pay_1', kind: 'amount_differs', sandbox: true, difference };
  const raised = event('BreakRaised', about);
  const resolved = event('BreakResolved', { breakId: 'brk_1', note: { sealed: 'text', sealedFor: 'someone' } });
  expect([kindOf(raised, []), kindOf(resolved, [])]).toEqual(['break_raised', 'break_resolved']);
  expect(factsOf(raised)).toEqual({
    subjectId: 'brk_1',
    paymentId: 'pay_1',
    code: 'amount_differs',
    sandbox: true,
    ...difference,
  });
  expect(factsOf(resolved)).toEqual({ subjectId: 'brk_1' });
  const roles = ['orchestrator', 'app', 'finance', 'reviewer'] as const;
  expect(roles.filter((role) => kindsFor(role).includes('break_raised'))).toEqual(['finance']);
});

it('tells of a rejection only when it follows a confirmation', () => {
  const rejected = event('PaymentRejected');
  expect(kindOf(rejected, [event('IntentRecorded'), rejected])).toBeUndefined();
  expect(kindOf(rejected, [event('PaymentConfirmed'), rejected])).toBe('payment_rejected');
});
