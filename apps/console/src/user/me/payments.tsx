import { NativeSelect } from '@mantine/core';
import { ReceiptText } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Link } from 'wouter';
import { dateTime, money } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Empty } from '../../shared/states.js';
import { agentOf, merchantOf, waitsForUser } from '../approval/payment-details.js';
import { StatusTag } from '../approval/payment-outcome.js';
import { api } from '../kit/api.js';
import { Card } from '../kit/parts.js';
import { Paged } from './controls.js';

const t = messages({
  en: {
    title: 'History',
    show: 'Show',
    filters: { '': 'All', executed: 'Paid', refunded: 'Refunded', declined: 'Declined', rejected: 'Not allowed' },
    empty: 'No payments',
    emptyHint: 'Whatever an agent pays, or tries to pay, appears here.',
  },
  zh: {
    title: '付款记录',
    show: '筛选',
    filters: { '': '全部', executed: '已支付', refunded: '已退款', declined: '已拒绝', rejected: '未获准' },
    empty: '暂无付款',
    emptyHint: '智能体的每一笔付款和付款尝试都会显示在这里。',
  },
});

type Filter = keyof typeof t.filters;

export function Payments(): ReactElement {
  const [filter, setFilter] = useState<Filter>('');
  const chooser = (
    <NativeSelect
      aria-label={t.show}
      data={Object.entries(t.filters).map(([value, label]) => ({ value, label }))}
      value={filter}
      onChange={({ currentTarget }) => setFilter(currentTarget.value as Filter)}
    />
  );
  return (
    <Card title={t.title} action={chooser}>
      <Paged
        name={['payments', filter]}
        load={(page) => api.listOwnPayments({ query: { ...page, status: filter || undefined } })}
        empty={<Empty icon={<ReceiptText />} title={t.empty} hint={t.emptyHint} />}
      >
        {(payment) => (
          <Link href={`/approve/${payment.id}`} className="row">
            <span>
              <strong>{merchantOf(payment)}</strong>
              <small>
                {agentOf(payment)} · {dateTime(payment.createdAt)}
              </small>
            </span>
            <span className="figures">
              <strong>{money(payment)}</strong>
              <StatusTag status={waitsForUser(payment) ? 'needs_confirmation' : payment.status} />
            </span>
          </Link>
        )}
      </Paged>
    </Card>
  );
}
