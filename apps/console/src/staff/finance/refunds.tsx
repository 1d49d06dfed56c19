import { Group } from '@mantine/core';
import type { ReactElement } from 'react';
import { Redirect } from 'wouter';
import type { RequestOf, Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Quoted, Untrusted } from '../../shared/untrusted.js';
import { api, useApi } from '../kit/api.js';
import { DayFilters, FilterBar, FilterTabs, TextFilter, useFilters } from '../kit/filters.js';
import { Action } from '../kit/form.js';
import { Facts, Loaded, Page } from '../kit/page.js';
import { type Column, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Amount, amount, Status, Time, UserId, Who } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Refunds',
    hint: 'To make a refund, open its payment.',
    paid: 'Paid',
    refundedSoFar: 'Refunded so far',
    askedBy: 'Asked by',
    approvedBy: 'Approved by',
    empty: 'No refunds here',
    read: 'Show the reason',
    sealed: 'The reason is sealed. Reading it is recorded with your name.',
    given: 'Written by whoever asked for the refund',
    approve: (sum: string) => `Approve a refund of ${sum}`,
    approveHint: 'The money is sent once it has all the approvals that it needs. That cannot be undone.',
    decline: (sum: string) => `Decline a refund of ${sum}`,
    stop: 'Stop retrying',
    stopTitle: (sum: string) => `Stop retrying a refund of ${sum}`,
    stopHint: 'It fails once the provider is known not to have made it. Do not pay the user another way until then.',
    stopped: 'It is no longer retried.',
    needsMore: 'Approved. Someone else must approve it too.',
  },
  zh: {
    title: '退款',
    hint: '如需退款，请打开对应的付款。',
    askedBy: '申请人',
    approvedBy: '批准人',
    empty: '暂无退款',
    paid: '已付金额',
    refundedSoFar: '已退金额',
    read: '查看原因',
    sealed: '退款原因已加密，查看行为将连同您的姓名一并记录。',
    given: '由退款申请人填写',
    approve: (sum) => `批准 ${sum} 的退款`,
    approveHint: '所需的批准齐全后将立即退款，且无法撤销。',
    decline: (sum) => `拒绝 ${sum} 的退款`,
    stop: '停止重试',
    stopTitle: (sum) => `停止重试 ${sum} 的退款`,
    stopHint: '确认支付机构未执行该退款后，退款将标记为失败。在此之前，请勿以其他方式退款给用户。',
    stopped: '已停止重试。',
    needsMore: '已批准，还需另一人批准。',
  },
});

type Refund = Schemas['Refund'];

const STATUSES: Refund['status'][] = ['needs_approval', 'processing', 'refunded', 'failed', 'declined'];

/** The queue shows only sums, and nobody should answer without knowing whose money it is. */
function RefundedPayment({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useApi('getPayment', { path: { id } })}>
      {(payment) => (
        <Facts
          of={[
            [w.merchant, <Untrusted>{payment.merchantName ?? payment.merchantId}</Untrusted>],
            [w.user, <UserId id={payment.userId} />],
            [t.paid, <Amount of={payment} />],
            [t.refundedSoFar, amount(payment.refundedMinor, payment.currency)],
            [w.time, <Time at={payment.createdAt} />],
          ]}
        />
      )}
    </Loaded>
  );
}

function RefundActions({ refund }: { refund: Refund }): ReactElement {
  const { id, paymentId, status, amountMinor, currency } = refund;
  const [path, sum] = [{ id }, amount(amountMinor, currency)];
  return (
    <Group gap={4} justify="flex-end">
      <Action
        look="row"
        label={w.reason}
        verb={t.read}
        hint={t.sealed}
        submit={() => api.readRefundReason({ path })}
        show={({ reason }) => <Quoted caption={t.given}>{reason ?? w.erased}</Quoted>}
      />
      {refund.outcomeUnknown && !refund.cancelling && refund.providerRef === undefined && (
        <Action
          look="row"
          danger
          label={t.stop}
          title={t.stopTitle(sum)}
          hint={t.stopHint}
          submit={() => api.cancelRefund({ path })}
          done={(after) => (after.cancelling ? t.stopped : term(after.status))}
        >
          <RefundedPayment id={paymentId} />
        </Action>
      )}
      {status === 'needs_approval' && (
        <>
          <Action
            look="row"
            label={w.approve}
            title={t.approve(sum)}
            hint={t.approveHint}
            submit={() => api.approveRefund({ path })}
            done={(after) => (after.status === 'needs_approval' ? t.needsMore : term(after.status))}
          >
            <RefundedPayment id={paymentId} />
          </Action>
          <Action
            look="row"
            danger
            label={w.decline}
            title={t.decline(sum)}
            submit={() => api.declineRefund({ path })}
            done={term('declined')}
          >
            <RefundedPayment id={paymentId} />
          </Action>
        </>
      )}
    </Group>
  );
}

const COLUMNS: Column<Refund>[] = [
  { head: w.amount, cell: (refund) => <Amount of={refund} /> },
  { head: w.status, cell: ({ status }) => <Status code={status} /> },
  { head: t.askedBy, cell: ({ requestedBy }) => <Who actor={requestedBy} />, minor: true },
  {
    head: t.approvedBy,
    cell: ({ approvedBy }) =>
      approvedBy.map((actor) => (
        <div key={actor.id}>
          <Who actor={actor} />
        </div>
      )),
    minor: true,
  },
  { head: w.time, cell: ({ createdAt }) => <Time at={createdAt} />, minor: true },
  { cell: (refund) => <RefundActions refund={refund} /> },
];

export function RefundTable({ query }: Pick<RequestOf<'listRefunds'>, 'query'>): ReactElement {
  return (
    <PagedTable
      list="listRefunds"
      request={{ query }}
      label={t.title}
      columns={COLUMNS}
      href={query?.paymentId === undefined ? ({ paymentId }) => `/payments/${paymentId}` : undefined}
      pollWhile={({ status }) => status === 'processing'}
      empty={[t.empty]}
    />
  );
}

export function Refunds(): ReactElement {
  const { get, oneOf, range } = useFilters();
  const status = oneOf('status', STATUSES);
  return (
    <Page title={t.title} hint={t.hint}>
      <FilterTabs name="status" value={status ?? 'all'} codes={['all', ...STATUSES]} />
      <FilterBar>
        <TextFilter name="userId" label={w.userId} />
        <DayFilters />
      </FilterBar>
      <RefundTable query={{ ...range, status, userId: get('userId') }} />
    </Page>
  );
}

/** A refund is shown on its payment. */
export function RefundPage({ id }: { id: string }): ReactElement {
  const refund = useApi('getRefund', { path: { id } });
  return <Loaded query={refund}>{({ paymentId }) => <Redirect to={`/payments/${paymentId}`} replace />}</Loaded>;
}
