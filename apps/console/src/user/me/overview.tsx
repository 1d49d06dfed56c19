import { useQuery } from '@tanstack/react-query';
import { ChevronRight, Snowflake } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import { money } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { titlesOf } from '../approval/consent.js';
import { budgetOf } from '../approval/mandate.js';
import { agentOf, merchantOf, waitsForUser } from '../approval/payment-details.js';
import { useStepUp } from '../factors/step-up.js';
import { api } from '../kit/api.js';
import { Fault, Loaded } from '../kit/faults.js';
import { Card, Note } from '../kit/parts.js';
import { Act, Rows } from './controls.js';
import { ResetNotice } from './factors.js';
import { Limits } from './limits.js';

const t = messages({
  en: {
    waiting: 'Waiting for you',
    mandate: 'Standing permission',
    data: 'Your data',
    disabled: 'Payments by agents are not switched on for you.',
    stop: 'Something wrong?',
    freeze: 'Freeze everything',
    freezeWhy: 'No agent will be able to pay or to read your data. To lift the freeze, you confirm that it is you.',
    frozen: 'Everything is frozen',
    frozenWhy: 'No agent can pay or read your data.',
    unfreeze: 'Unfreeze',
  },
  zh: {
    waiting: '待您处理',
    mandate: '代扣授权',
    data: '数据授权',
    disabled: '您尚未开通智能体代付。',
    stop: '发现异常？',
    freeze: '全部冻结',
    freezeWhy: '冻结后，任何智能体都无法付款或读取您的数据。解冻时需要验证身份。',
    frozen: '已全部冻结',
    frozenWhy: '任何智能体都无法付款或读取您的数据。',
    unfreeze: '解除冻结',
  },
});

interface Question {
  id: string;
  what: ReactNode;
  who: ReactNode;
}

async function openQuestions(): Promise<Question[]> {
  const [waiting, recent, mandates, requests] = await Promise.all([
    api.listOwnPayments({ query: { status: 'needs_confirmation' } }),
    api.listOwnPayments({ query: { status: 'rejected', limit: 10 } }),
    api.listOwnMandates(),
    api.listConsentRequests({ query: { status: 'pending' } }),
  ]);
  const payments = [...waiting.items, ...recent.items].filter(waitsForUser).map((payment) => ({
    id: payment.id,
    what: (
      <>
        {money(payment)} · {merchantOf(payment)}
      </>
    ),
    who: agentOf(payment),
  }));
  const others = [
    ...mandates.items
      .filter(({ status }) => status === 'needs_confirmation')
      .map((mandate) => ({ ...mandate, what: `${t.mandate} · ${budgetOf(mandate)}` })),
    ...requests.items.map((request) => ({ ...request, what: `${t.data} · ${titlesOf(request.items)}` })),
  ];
  return [
    ...payments,
    ...others.map(({ id, what, agentName }) => ({ id, what, who: <Untrusted>{agentName}</Untrusted> })),
  ];
}

function Waiting(): ReactNode {
  const { data, error } = useQuery({ queryKey: ['waiting'], queryFn: openQuestions, structuralSharing: false });
  if (!data?.length) return <Fault error={error} />;
  return (
    <Card title={t.waiting}>
      <Rows items={data} empty={null}>
        {({ id, what, who }) => (
          <Link href={`/approve/${id}`} className="row">
            <span>
              <strong className="sentence">{what}</strong>
              <small>{who}</small>
            </span>
            <ChevronRight size={20} />
          </Link>
        )}
      </Rows>
    </Card>
  );
}

export function Overview(): ReactElement {
  const stepUp = useStepUp();
  const limits = useQuery({ queryKey: ['limits'], queryFn: () => api.getOwnLimits() });
  const unfreeze = (): Promise<unknown> =>
    stepUp({
      subject: { action: 'unfreeze' },
      summary: t.unfreeze,
      send: (factor) => api.unfreeze({ body: { factor } }),
    });
  return (
    <>
      <ResetNotice />
      {limits.data?.frozen && (
        <Note tone="brand">
          <h2>
            <Snowflake size={18} /> {t.frozen}
          </h2>
          <p>{t.frozenWhy}</p>
          <Act label={t.unfreeze} act={unfreeze} />
        </Note>
      )}
      <Waiting />
      <Loaded query={limits}>
        {({ paymentsEnabled, currencies }) =>
          paymentsEnabled ? (
            currencies.map((allowance) => <Limits key={allowance.currency} allowance={allowance} />)
          ) : (
            <Note tone="gray">{t.disabled}</Note>
          )
        }
      </Loaded>
      {/* Also when nothing else could be loaded: the service takes a freeze even under overload. */}
      {!limits.data?.frozen && (
        <Card title={t.stop}>
          <p className="hint">{t.freezeWhy}</p>
          <Act
            label={t.freeze}
            act={() => api.freeze()}
            warning={t.freezeWhy}
            variant="outline"
            color="red"
            size="md"
            leftSection={<Snowflake size={18} />}
          />
        </Card>
      )}
    </>
  );
}
