import { Check, Clock, X } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import type { Schemas } from '#client';
import { count, date, money } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Quoted, Untrusted } from '../../shared/untrusted.js';
import { useStepUp } from '../factors/step-up.js';
import { api } from '../kit/api.js';
import { Card, Facts, Note } from '../kit/parts.js';
import { Verdict } from '../kit/verdict.js';
import { Answers, Ask, ToMyAgents } from './question.js';

const t = messages({
  en: {
    wants: 'wants to pay without asking you',
    per: { day: 'a day', week: 'a week', month: 'a month', year: 'a year' },
    budgetPer: (amount: string, period: string) => `${amount} ${period}`,
    atMost: (period: string) => `${period}, at most`,
    terms: 'Standing permission',
    agent: 'Agent',
    merchants: 'Only to',
    each: 'Each payment, at most',
    budget: 'Budget',
    left: 'Left this period',
    count: 'Payments in all, at most',
    made: 'Payments made',
    until: 'Until',
    warning: 'Payments within these terms will go through without your confirmation. You can revoke this at any time.',
    allow: 'Allow',
    statuses: {
      active: 'Standing permission granted',
      declined: 'Declined',
      revoked: 'Revoked',
      expired: 'Expired',
      void: 'No longer valid',
    },
    revocable: 'You can revoke it at any time in My agents.',
    over: 'Nothing can be paid under this permission.',
  },
  zh: {
    wants: '请求免确认代扣',
    per: { day: '每天', week: '每周', month: '每月', year: '每年' },
    budgetPer: (amount, period) => `${period} ${amount}`,
    atMost: (period) => `${period}上限`,
    terms: '代扣授权',
    agent: '智能体',
    merchants: '仅限商户',
    each: '单笔上限',
    budget: '额度',
    left: '本期剩余',
    count: '总次数上限',
    made: '已付次数',
    until: '有效期至',
    warning: '在此范围内的付款将不再请您确认。您可以随时撤销。',
    allow: '同意授权',
    statuses: { active: '代扣授权已生效', declined: '已拒绝', revoked: '已撤销', expired: '已过期', void: '已失效' },
    revocable: '您可以随时在“我的智能体”中撤销。',
    over: '不会依据此授权扣款。',
  },
});

interface MandateProps {
  mandate: Schemas['Mandate'];
}

export function budgetOf({ budgetMinor, currency, period }: Schemas['Mandate']): string {
  return t.budgetPer(money({ amountMinor: budgetMinor, currency }), t.per[period]);
}

export function MandateTerms({ mandate }: MandateProps): ReactElement {
  const amount = (amountMinor: number): string => money({ amountMinor, currency: mandate.currency });
  const isActive = mandate.status === 'active';
  const merchants = mandate.merchantNames.map((name, index) => (
    <Fragment key={index}>
      {index > 0 && <br />}
      <Untrusted>{name}</Untrusted>
    </Fragment>
  ));
  return (
    <Facts
      of={[
        [t.agent, <Untrusted key="agent">{mandate.agentName}</Untrusted>],
        [t.merchants, merchants],
        [t.each, amount(mandate.maxPerPaymentMinor)],
        [t.budget, budgetOf(mandate)],
        [t.left, isActive ? amount(mandate.budgetLeftMinor) : undefined],
        isActive
          ? [t.made, `${count(mandate.usedCount)} / ${count(mandate.maxCount)}`]
          : [t.count, count(mandate.maxCount)],
        [t.until, date(mandate.expiresAt)],
      ]}
    />
  );
}

export function Mandate({ mandate }: MandateProps): ReactElement {
  const stepUp = useStepUp();
  const { id, status, currency, merchantIds, maxPerPaymentMinor, budgetMinor, description } = mandate;
  if (status !== 'needs_confirmation') {
    const isActive = status === 'active';
    return (
      <>
        <Verdict
          tone={isActive ? 'green' : 'gray'}
          icon={isActive ? Check : status === 'expired' ? Clock : X}
          title={t.statuses[status]}
          hint={isActive ? t.revocable : t.over}
        >
          <MandateTerms mandate={mandate} />
        </Verdict>
        <ToMyAgents />
      </>
    );
  }
  const approve = (): Promise<unknown> =>
    stepUp({
      subject: { action: 'grant_mandate', id, currency, merchantIds, maxPerPaymentMinor, budgetMinor },
      summary: `${t.terms} · ${budgetOf(mandate)}`,
      send: (factor) => api.grantMandate({ path: { id }, body: { factor } }),
    });
  return (
    <>
      <Ask agent={<Untrusted>{mandate.agentName}</Untrusted>} wants={t.wants}>
        <span className="amount">{money({ amountMinor: budgetMinor, currency })}</span>{' '}
        <span>{t.atMost(t.per[mandate.period])}</span>
      </Ask>
      <Note tone="yellow">{t.warning}</Note>
      <Card title={t.terms}>
        <MandateTerms mandate={mandate} />
      </Card>
      {description?.trim() && <Quoted by="agent">{description}</Quoted>}
      <Answers yes={t.allow} approve={approve} decline={() => api.revokeMandate({ path: { id } })} />
    </>
  );
}
