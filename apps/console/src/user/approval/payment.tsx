import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { Redirect } from 'wouter';
import type { Schemas } from '#client';
import { dateTime, money, stated } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { useStepUp } from '../factors/step-up.js';
import { api } from '../kit/api.js';
import { Card, Note } from '../kit/parts.js';
import { agentOf, merchantOf, Order, OwnWords, type PaymentProps, waitsForUser } from './payment-details.js';
import { PaymentOutcome } from './payment-outcome.js';
import { Answers, Ask } from './question.js';

const t = messages({
  en: {
    wants: 'wants to pay',
    to: 'to',
    by: (at: string) => `Answer by ${at}`,
    mismatch: 'This is not the amount you said',
    notAsShown: 'This is not the price you were shown',
    paidAlready: 'This order has already been used for a payment',
    moreThanOrdered: 'This is more than you ordered',
    otherPayee: 'This is not the merchant you named',
    wereShown: 'You were shown',
    overCeiling: 'This is over the limit you set',
    objection: 'You seem to have said not to pay',
    said: 'You said',
    saidAtMost: 'You said at most',
    asked: 'The agent asks',
    why: 'Why you are being asked',
    newMerchant: 'This merchant is new. Approving also adds it to your own list, which you can change in My agents.',
    pay: (amount: string) => `Pay ${amount}`,
    payAnyway: (amount: string) => `Pay ${amount} anyway`,
    addAndPay: (amount: string) => `Add and pay ${amount}`,
  },
  zh: {
    wants: '请求付款',
    to: '付给',
    by: (at) => `请在 ${at} 前处理`,
    mismatch: '金额与您说的不一致',
    notAsShown: '金额与您看到的价格不一致',
    paidAlready: '这个指令已经用于另一笔付款',
    moreThanOrdered: '数量多于您所要的',
    otherPayee: '这不是您说的商户',
    wereShown: '您看到的是',
    overCeiling: '金额超过了您说的上限',
    objection: '您似乎说过不要付款',
    said: '您说的是',
    saidAtMost: '您说的上限',
    asked: '智能体要付',
    why: '为什么需要您确认',
    newMerchant: '这是新商户。同意后它会加入您的商户名单，您可在“我的智能体”中修改。',
    pay: (amount) => `支付 ${amount}`,
    payAnyway: (amount) => `仍要支付 ${amount}`,
    addAndPay: (amount) => `添加并支付 ${amount}`,
  },
});

/** The reasons that set the payment against the user's own words. */
const CONTRADICTIONS: Readonly<Record<string, string | undefined>> = {
  amount_mismatch: t.mismatch,
  amount_above_ceiling: t.overCeiling,
  amount_not_as_shown: t.notAsShown,
  payee_mismatch: t.otherPayee,
  words_object: t.objection,
  words_already_used: t.paidAlready,
  more_than_ordered: t.moreThanOrdered,
};

const SAID: Readonly<Record<string, string | undefined>> = {
  amount_above_ceiling: t.saidAtMost,
  amount_not_as_shown: t.wereShown,
};

const WARNING =
  /^(words_|not_ordered|order_vetoed|payee_|mandate_spent|possible_duplicate|declined_before|irreversible|first_payment_after_restore)/;

export function Payment({ payment }: PaymentProps): ReactElement {
  if (payment.followedBy !== undefined) return <Redirect href={`/approve/${payment.followedBy}`} replace />;
  return waitsForUser(payment) ? <PaymentQuestion payment={payment} /> : <PaymentOutcome payment={payment} />;
}

function PaymentQuestion({ payment }: PaymentProps): ReactElement {
  const stepUp = useStepUp();
  const { id, amountMinor, currency, merchantId, reasons, expiresAt } = payment;
  const amount = money(payment);
  const contradiction = reasons.find(({ code }) => code in CONTRADICTIONS);
  const others = reasons.filter((reason) => reason !== contradiction);
  const addsMerchant = payment.status === 'rejected';
  const payee = (
    <>
      {t.to} <strong>{merchantOf(payment)}</strong>
    </>
  );
  const approve = (): Promise<unknown> =>
    stepUp({
      subject: { action: 'confirm_payment', id, amountMinor, currency, merchantId },
      summary: (
        <>
          <strong>{amount}</strong> {payee}
        </>
      ),
      send: (factor) => api.confirmPayment({ path: { id }, body: { amountMinor, currency, merchantId, factor } }),
    });
  return (
    <>
      <Ask agent={agentOf(payment)} wants={t.wants} hint={expiresAt && t.by(dateTime(expiresAt))}>
        <span className="amount">{amount}</span> <span>{payee}</span>
      </Ask>
      {contradiction && <Contradiction payment={payment} code={contradiction.code} />}
      {addsMerchant && <Note tone="yellow">{t.newMerchant}</Note>}
      <Order payment={payment} />
      {others.length > 0 && <Reasons reasons={others} />}
      {!contradiction && <OwnWords payment={payment} />}
      <Answers
        yes={(contradiction ? t.payAnyway : addsMerchant ? t.addAndPay : t.pay)(amount)}
        isSuspect={contradiction !== undefined}
        approve={approve}
        decline={() => api.declinePayment({ path: { id } })}
      />
    </>
  );
}

/** Words that named no currency are shown without one. */
function Contradiction({ payment, code }: PaymentProps & { code: string }): ReactElement {
  return (
    <section className="contradiction" role="alert">
      <h2>
        <TriangleAlert size={20} /> {CONTRADICTIONS[code]}
      </h2>
      {payment.said && (
        <dl>
          <div>
            <dt>{SAID[code] ?? t.said}</dt>
            <dd>{stated(payment.said)}</dd>
          </div>
          <div>
            <dt>{t.asked}</dt>
            <dd>{money(payment)}</dd>
          </div>
        </dl>
      )}
      <OwnWords payment={payment} />
    </section>
  );
}

function Reasons({ reasons }: { reasons: Schemas['Reason'][] }): ReactElement {
  return (
    <Card title={t.why}>
      <ul className="reasons">
        {reasons.map(({ code, message }) => (
          <li key={code} className={WARNING.test(code) ? 'warning' : undefined}>
            {WARNING.test(code) ? <CircleAlert size={18} /> : <Info size={18} />}
            {message}
          </li>
        ))}
      </ul>
    </Card>
  );
}
