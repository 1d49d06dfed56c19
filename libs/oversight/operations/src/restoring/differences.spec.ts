import { Wallet, yuan } from '../../../../spending/payments/test/wallet.js';
import { unexplained } from './differences.js';

describe('a charge that succeeded, while the log has its payment as processing', () => {
  const wallet = Wallet.regular();
  const open = wallet.pay(yuan(9));
  const record = {
    kind: 'charge',
    paymentId: open.intent.paymentId,
    providerRef: 'pi_first',
    statementRef: 'pi_first',
    amountMinor: yuan(9),
    currency: 'CNY',
    createdAt: wallet.now,
    outcome: { status: 'succeeded', providerRef: 'pi_first' },
  } as const;

  it.each([undefined, 'pi_first'])('is left to recovery if the attempt in the log is %s', (providerRef) => {
    expect(unexplained({ ...open, providerRef }, [record], 'sandbox', 0)).toEqual([]);
  });

  it('is a difference if the log has routed the payment to another provider', () => {
    expect(unexplained(open, [record], 'stripe', 0)).toEqual([{ record, inLog: 'processing' }]);
  });

  it('is a difference if it was for another amount', () => {
    expect(unexplained(open, [{ ...record, amountMinor: yuan(8) }], 'sandbox', 0)).toHaveLength(1);
  });

  it('is a difference if the log names another attempt, since recovery would ask only about that one', () => {
    const differences = unexplained({ ...open, providerRef: 'pi_second' }, [record], 'sandbox', 0);
    expect(differences).toEqual([{ record, inLog: 'processing' }]);
  });
});
