import { useDocumentTitle } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactElement } from 'react';
import { InvalidRequestError, NotFoundError } from '#client';
import { messages } from '../../shared/language.js';
import { api } from '../kit/api.js';
import { Loaded } from '../kit/faults.js';
import { Verdict } from '../kit/verdict.js';
import { Consent } from './consent.js';
import { Mandate } from './mandate.js';
import { Payment } from './payment.js';
import { ToMyAgents } from './question.js';

const t = messages({
  en: {
    title: 'Approval',
    missing: 'There is nothing here for you',
    missingWhy: 'The link may be incomplete, or meant for another account.',
  },
  zh: { title: '确认', missing: '找不到该事项', missingWhy: '链接可能不完整，或属于其他账号。' },
});

/** An open question may expire, be withdrawn or be answered on another device. */
const POLL_MS: Readonly<Record<string, number | undefined>> = {
  needs_confirmation: 5_000,
  pending: 5_000,
  processing: 2_000,
};

interface WatchedProps<Item> {
  id: string;
  get: (request: { path: { id: string } }) => Promise<Item>;
  children: (item: Item) => ReactElement;
}

function Watched<Item extends { status: string }>({ id, get, children }: WatchedProps<Item>): ReactElement {
  const query = useQuery({
    queryKey: ['approval', id],
    queryFn: () => get({ path: { id } }),
    refetchInterval: ({ state }) => POLL_MS[state.data?.status ?? ''] ?? false,
  });
  if (query.error instanceof NotFoundError || query.error instanceof InvalidRequestError) return <Missing />;
  return <Loaded query={query}>{children}</Loaded>;
}

function Missing(): ReactElement {
  return (
    <Verdict tone="gray" icon={SearchX} title={t.missing} hint={t.missingWhy}>
      <ToMyAgents />
    </Verdict>
  );
}

/** What is behind an `approvalUrl`. */
export function Approval({ id }: { id: string }): ReactElement {
  useDocumentTitle(`${t.title} · Countersign`);
  switch (id.slice(0, 4)) {
    case 'pay_':
      return (
        <Watched id={id} get={api.getPayment}>
          {(payment) => <Payment payment={payment} />}
        </Watched>
      );
    case 'man_':
      return (
        <Watched id={id} get={api.getMandate}>
          {(mandate) => <Mandate mandate={mandate} />}
        </Watched>
      );
    case 'req_':
      return (
        <Watched id={id} get={api.getConsentRequest}>
          {(request) => <Consent request={request} />}
        </Watched>
      );
    default:
      return <Missing />;
  }
}
