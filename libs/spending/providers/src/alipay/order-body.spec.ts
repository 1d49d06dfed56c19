import { bodyOf, purchaseIn } from './order-body.js';

const purchase = { deployment: '0123abcd', merchantId: 'shop/1', reference: '订单 a;b=c&d%3B', agentId: 'assistant' };

it('carries a purchase without the characters that Alipay rules out', () => {
  expect(bodyOf(purchase)).not.toMatch(/[/=&]/);
  expect(purchaseIn(bodyOf(purchase))).toEqual(purchase);
});

it('leaves out an order number that does not fit, rather than cut it', () => {
  const body = bodyOf({ ...purchase, reference: '单'.repeat(40) });
  expect(purchaseIn(body)).toEqual({ deployment: '0123abcd', merchantId: 'shop/1' });
});

it("knows the bare mark of release 0.1.0, and not the host's own sales", () => {
  expect([purchaseIn('countersign'), purchaseIn('countersigned'), purchaseIn(null)]).toEqual([
    {},
    undefined,
    undefined,
  ]);
});
