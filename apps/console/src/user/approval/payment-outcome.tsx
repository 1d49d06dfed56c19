import { Button } from '@mantine/core';
import { Ban, Check, Clock, Landmark, type LucideIcon, Undo2, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { dateTime, money } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Facts, Tag, type Tone } from '../kit/parts.js';
import { Verdict } from '../kit/verdict.js';
import { agentOf, merchantOf, Order, OwnWords, type PaymentProps } from './payment-details.js';
import { ToMyAgents } from './question.js';

type Status = Schemas['Payment']['status'];

const t = messages({
  en: {
    statuses: {
      needs_confirmation: 'Waiting for you',
      processing: 'Processing',
      executed: 'Paid',
      failed: 'Failed',
      rejected: 'Not allowed',
      declined: 'Declined',
      cancelled: 'Cancelled',
      expired: 'Expired',
      refunded: 'Refunded',
    },
    processing: 'It is approved, and the result will appear here. Please do not pay again.',
    expired: 'It was not answered in time. Nothing was charged.',
    nothingCharged: 'Nothing was charged.',
    bank: 'Your bank needs to check this',
    bankWhy: 'Finish on the page of your bank or payment provider. The result will appear here.',
    toBank: 'Continue to your bank',
    sandbox: 'Test payment, no real money',
    to: 'To',
    agent: 'Agent',
    at: 'Requested',
    refunded: 'Refunded',
  },
  zh: {
    statuses: {
      needs_confirmation: '待您确认',
      processing: '处理中',
      executed: '已支付',
      failed: '支付失败',
      rejected: '未获准',
      declined: '已拒绝',
      cancelled: '已取消',
      expired: '已过期',
      refunded: '已退款',
    },
    processing: '付款已获批准，结果将显示在此页。请勿重复支付。',
    expired: '未在时限内确认，未扣款。',
    nothingCharged: '未扣款。',
    bank: '银行需要进一步验证',
    bankWhy: '请前往银行或支付机构的页面完成验证，结果将显示在此页。',
    toBank: '前往验证',
    sandbox: '测试付款，非真实资金',
    to: '商户',
    agent: '智能体',
    at: '发起时间',
    refunded: '已退金额',
  },
});

const LOOKS: Record<Status, readonly [Tone, LucideIcon]> = {
  needs_confirmation: ['yellow', Clock],
  processing: ['brand', Clock],
  executed: ['green', Check],
  failed: ['red', X],
  rejected: ['red', Ban],
  declined: ['gray', X],
  cancelled: ['gray', X],
  expired: ['gray', Clock],
  refunded: ['gray', Undo2],
};

export function StatusTag({ status }: { status: Status }): ReactElement {
  return <Tag tone={LOOKS[status][0]}>{t.statuses[status]}</Tag>;
}

/** Of a payment's reasons, the first is the one that ended it. */
function hintFor({ status, reasons }: Schemas['Payment']): string | undefined {
  if (status === 'processing' || status === 'expired') return t[status];
  if (status === 'failed') return reasons[0]?.message;
  if (status === 'rejected') return `${reasons[0]?.message ?? ''} ${t.nothingCharged}`;
  return status === 'declined' || status === 'cancelled' ? t.nothingCharged : undefined;
}

export function PaymentOutcome({ payment }: PaymentProps): ReactElement {
  const { status, currency } = payment;
  const [tone, icon] = LOOKS[status];
  const bankUrl = /^https?:\/\//i.test(payment.actionUrl ?? '') ? payment.actionUrl : undefined;
  const refundedMinor = payment.refundedMinor + (payment.refundedOutsideMinor ?? 0);
  const verdict =
    bankUrl === undefined
      ? { tone, icon, title: t.statuses[status], hint: hintFor(payment) }
      : ({ tone: 'yellow', icon: Landmark, title: t.bank, hint: t.bankWhy } as const);
  return (
    <>
      <Verdict {...verdict}>
        <p className="amount">{money(payment)}</p>
        {payment.sandbox && <Tag tone="yellow">{t.sandbox}</Tag>}
        <Facts
          of={[
            [t.to, merchantOf(payment)],
            [t.agent, agentOf(payment)],
            [t.at, dateTime(payment.createdAt)],
            [t.refunded, refundedMinor > 0 ? money({ amountMinor: refundedMinor, currency }) : undefined],
          ]}
        />
        {bankUrl !== undefined && (
          <Button component="a" href={bankUrl} rel="noreferrer" size="md">
            {t.toBank}
          </Button>
        )}
      </Verdict>
      <OwnWords payment={payment} />
      <Order payment={payment} />
      <ToMyAgents />
    </>
  );
}
