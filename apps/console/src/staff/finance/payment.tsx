import { List, Stack, Textarea } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { stated } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { api, useApi } from '../kit/api.js';
import { eventName, eventTone } from '../kit/events.js';
import { Action, MoneyField } from '../kit/form.js';
import { Facts, Loaded, Note, Page, Section, Split, Timeline } from '../kit/page.js';
import { reasonName } from '../kit/reasons.js';
import { Receipt } from '../kit/receipt.js';
import { useRole } from '../kit/session.js';
import { DataTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Amount, amount, Code, Id, pathTo, Stamp, Status, Time, To, UserId } from '../kit/values.js';
import { w } from '../kit/words.js';
import { PaymentStatus } from './payments.js';
import { RefundTable } from './refunds.js';

const t = messages({
  en: {
    payments: 'Payments',
    timeline: 'Timeline',
    why: 'Reasons for the decision',
    refunds: 'Refunds',
    disputes: 'Disputes',
    order: 'Order number',
    needed: 'Approval',
    said: 'The user said',
    refunded: 'Refunded',
    outside: 'Refunded at the provider',
    providerRef: "Provider's ID",
    providerCode: "Provider's code",
    expires: 'Waits until',
    mandate: 'Mandate',
    followedBy: 'Paid as',
    breaks: (size: number) =>
      `Reconciliation has ${size === 1 ? 'an open break' : `${size} open breaks`} for this payment.`,
    unknown: 'The provider has not said whether it charged. It is being asked again. Do not pay another way.',
    refund: 'Refund',
    refundTitle: 'Refund this payment',
    refundHint: (left: string) => `Up to ${left} can be refunded. A refund cannot be undone.`,
    reasonHint: 'Stored sealed. The user can read it.',
    outcome: (status: string, sum: string) => `${status}: ${sum}`,
  },
  zh: {
    payments: '付款',
    timeline: '时间线',
    why: '判定原因',
    refunds: '退款',
    disputes: '争议',
    order: '订单号',
    needed: '确认方式',
    said: '用户所说金额',
    refunded: '已退款',
    outside: '支付机构侧退款',
    providerRef: '机构流水号',
    providerCode: '机构返回码',
    expires: '确认截止',
    mandate: '代扣授权',
    followedBy: '后续付款',
    breaks: (size) => `这笔付款有 ${size} 项待处理的对账差异。`,
    unknown: '支付机构尚未告知是否已扣款，系统正在继续查询。请勿通过其他方式重复支付。',
    refund: '退款',
    refundTitle: '为这笔付款退款',
    refundHint: (left) => `最多可退 ${left}。退款无法撤销。`,
    reasonHint: '加密保存，用户可以查看。',
    outcome: (status, sum) => `${status}：${sum}`,
  },
});

type Payment = Schemas['Payment'];

/** The service decides. It also counts refunds under way and lost disputes. */
function refundableMinor({ status, amountMinor, refundedMinor, refundedOutsideMinor = 0 }: Payment): number {
  return status === 'executed' ? amountMinor - refundedMinor - refundedOutsideMinor : 0;
}

function Refund({ payment }: { payment: Payment }): ReactElement {
  const { id, currency } = payment;
  const leftMinor = refundableMinor(payment);
  return (
    <Action
      look="primary"
      label={t.refund}
      title={t.refundTitle}
      hint={t.refundHint(amount(leftMinor, currency))}
      disabled={leftMinor <= 0}
      submit={(answers, idempotencyKey) => {
        const body = { amountMinor: answers.minor('amount', currency), reason: answers.text('reason') };
        return api.refundPayment({ path: { id }, body, idempotencyKey });
      }}
      done={({ status, amountMinor }) => t.outcome(term(status), amount(amountMinor, currency))}
    >
      <MoneyField name="amount" label={w.amount} currency={currency} amountMinor={leftMinor} />
      <Textarea name="reason" label={w.reason} description={t.reasonHint} required data-autofocus />
    </Action>
  );
}

function Steps({ payment: { id, status } }: { payment: Payment }): ReactElement {
  const steps = useApi('listPaymentSteps', { path: { id } }, { pollWhile: () => status === 'processing' });
  return (
    <Loaded query={steps}>
      {({ items }) => (
        <Timeline
          of={items.map(({ type, at, actor, amountMinor, currency, refundId, code }, key) => ({
            key,
            tone: eventTone(type),
            title: (
              <>
                {eventName(type)}
                {refundId && currency && amountMinor !== undefined && ` · ${amount(amountMinor, currency)}`}{' '}
                {code && <Code>{code}</Code>}
              </>
            ),
            meta: <Stamp at={at} actor={actor} />,
          }))}
        />
      )}
    </Loaded>
  );
}

function Details({ payment }: { payment: Payment }): ReactElement {
  const { id, userId, merchantId, agentId, reference, currency, said, providerRef, providerCode, traceId } = payment;
  const { refundedMinor, refundedOutsideMinor = 0, expiresAt, mandateId, followedBy } = payment;
  const traceHref = useRole('auditor') ? `/traces/${traceId}` : undefined;
  const linked = (filter: Record<string, string>, name: string): ReactElement => (
    <To href={pathTo('/payments', filter)}>
      <Untrusted>{name}</Untrusted>
    </To>
  );
  return (
    <Facts
      of={[
        [w.id, <Id id={id} />],
        [w.merchant, linked({ merchantId }, payment.merchantName ?? merchantId)],
        [t.order, reference && <Code>{reference}</Code>],
        [w.user, userId ? linked({ userId }, userId) : <UserId id={userId} />],
        [w.agent, linked({ agentId }, payment.agentName ?? agentId)],
        [t.needed, payment.status !== 'rejected' && term(payment.tier)],
        [t.said, said && stated(said)],
        [t.expires, expiresAt && <Time at={expiresAt} />],
        [t.mandate, mandateId && <Id id={mandateId} />],
        [t.followedBy, followedBy && <Id id={followedBy} href={`/payments/${followedBy}`} />],
        [t.refunded, refundedMinor > 0 && amount(refundedMinor, currency)],
        [t.outside, refundedOutsideMinor > 0 && amount(refundedOutsideMinor, currency)],
        [w.provider, payment.provider],
        [t.providerRef, providerRef && <Id id={providerRef} />],
        [t.providerCode, providerCode && <Code>{providerCode}</Code>],
        [w.trace, <Id id={traceId} href={traceHref} />],
      ]}
    />
  );
}

function PaymentView({ payment }: { payment: Payment }): ReactElement {
  const { id, reasons, disputes = [], merchantName, merchantId, createdAt } = payment;
  const breaks = useApi('listBreaks', { query: { paymentId: id, status: 'open' } }).data?.items ?? [];
  const refunds = useApi('listRefunds', { query: { paymentId: id, limit: 1 } }).data?.items ?? [];
  const badge = (
    <>
      <PaymentStatus of={payment} />
      {payment.sandbox && <Status code="sandbox" />}
    </>
  );
  const hint = (
    <>
      <Untrusted>{merchantName ?? merchantId}</Untrusted> · <Time at={createdAt} />
    </>
  );
  const actions = (
    <>
      <Receipt paymentId={id} />
      <Refund payment={payment} />
    </>
  );
  const title = amount(payment.amountMinor, payment.currency);
  return (
    <Page title={title} badge={badge} hint={hint} back={['/payments', t.payments]} actions={actions}>
      {payment.outcomeUnknown && <Note tone="yellow">{t.unknown}</Note>}
      {breaks.length > 0 && (
        <Note tone="yellow">
          <To href={pathTo('/breaks', { paymentId: id })}>{t.breaks(breaks.length)}</To>
        </Note>
      )}
      <Split>
        <Stack gap="lg">
          <Section title={t.why}>
            <List size="sm">
              {reasons.map(({ code }) => (
                <List.Item key={code}>{reasonName(code)}</List.Item>
              ))}
            </List>
          </Section>
          <Section title={t.timeline}>
            <Steps key={payment.status} payment={payment} />
          </Section>
        </Stack>
        <Section title={w.details}>
          <Details payment={payment} />
        </Section>
      </Split>
      {refunds.length > 0 && (
        <Section title={t.refunds}>
          <RefundTable query={{ paymentId: id }} />
        </Section>
      )}
      {disputes.length > 0 && (
        <Section title={t.disputes}>
          <DataTable
            label={t.disputes}
            rows={disputes}
            columns={[
              { head: w.amount, cell: (dispute) => <Amount of={dispute} /> },
              { head: w.status, cell: ({ status }) => <Status code={status} /> },
              { head: w.time, cell: ({ openedAt }) => <Time at={openedAt} /> },
            ]}
          />
        </Section>
      )}
    </Page>
  );
}

export function PaymentPage({ id }: { id: string }): ReactElement {
  const payment = useApi('getPayment', { path: { id } }, { pollWhile: ({ status }) => status === 'processing' });
  return <Loaded query={payment}>{(loaded) => <PaymentView payment={loaded} />}</Loaded>;
}
