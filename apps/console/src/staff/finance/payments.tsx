import { Group } from '@mantine/core';
import { FlaskConical } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { ChoiceFilter, DayFilters, FilterBar, TextFilter, useFilters } from '../kit/filters.js';
import { Page } from '../kit/page.js';
import { type Column, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Amount, Code, ShortName, Status, Time, UserId } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Payments',
    order: 'Order number',
    merchantId: 'Merchant ID',
    empty: ['No payments yet', 'Every payment that an agent proposes appears here, also those that are refused.'] as [
      string,
      string,
    ],
  },
  zh: {
    title: '付款',
    order: '订单号',
    merchantId: '商户编号',
    empty: ['暂无付款', '智能体发起的每一笔付款都会显示在这里，包括被拦截的。'],
  },
});

type Payment = Schemas['Payment'];

const STATUSES: Payment['status'][] = [
  'executed',
  'needs_confirmation',
  'processing',
  'refunded',
  'rejected',
  'declined',
  'failed',
  'cancelled',
  'expired',
];

export function PaymentStatus({ of: { status, refundedMinor } }: { of: Payment }): ReactElement {
  return <Status code={status === 'executed' && refundedMinor > 0 ? 'partly_refunded' : status} />;
}

const COLUMNS: Column<Payment>[] = [
  { head: w.amount, cell: (payment) => <Amount of={payment} />, right: true },
  {
    head: w.status,
    cell: (payment) => (
      <Group gap={6} wrap="nowrap">
        <PaymentStatus of={payment} />
        {payment.sandbox && (
          <FlaskConical size={13} color="var(--mantine-color-gray-6)" role="img" aria-label={term('sandbox')}>
            <title>{term('sandbox')}</title>
          </FlaskConical>
        )}
      </Group>
    ),
  },
  { head: w.merchant, cell: ({ merchantName, merchantId }) => <ShortName>{merchantName ?? merchantId}</ShortName> },
  { head: t.order, cell: ({ reference }) => reference && <Code>{reference}</Code>, minor: true },
  { head: w.user, cell: ({ userId }) => <UserId id={userId} />, minor: true },
  { head: w.agent, cell: ({ agentName, agentId }) => <ShortName>{agentName ?? agentId}</ShortName>, minor: true },
  { head: w.time, cell: ({ createdAt }) => <Time at={createdAt} />, minor: true },
];

export function Payments(): ReactElement {
  const { get, oneOf, range, any } = useFilters();
  const query = {
    ...range,
    status: oneOf('status', STATUSES),
    userId: get('userId'),
    merchantId: get('merchantId'),
    agentId: get('agentId'),
    reference: get('reference'),
  };
  return (
    <Page title={t.title}>
      <FilterBar>
        <ChoiceFilter name="status" label={w.status} codes={STATUSES} />
        <TextFilter name="reference" label={t.order} />
        <TextFilter name="userId" label={w.userId} />
        <TextFilter name="merchantId" label={t.merchantId} />
        <TextFilter name="agentId" label={w.agentId} />
        <DayFilters />
      </FilterBar>
      <PagedTable
        list="listPayments"
        request={{ query }}
        label={t.title}
        columns={COLUMNS}
        href={({ id }) => `/payments/${id}`}
        filtered={any}
        empty={t.empty}
      />
    </Page>
  );
}
