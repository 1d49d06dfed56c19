import { Checkbox, NativeSelect } from '@mantine/core';
import { Check, Clock, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Schemas } from '#client';
import { calendarDay, dateTime, DAY_MS, duration } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Quoted, Untrusted } from '../../shared/untrusted.js';
import { useStepUp } from '../factors/step-up.js';
import { api } from '../kit/api.js';
import { Card, Facts, Tag } from '../kit/parts.js';
import { Verdict } from '../kit/verdict.js';
import { Answers, Ask, ToMyAgents } from './question.js';

const STANDING_DAYS = [7, 30];

const t = messages({
  en: {
    wants: 'asks for your data, for',
    fields: 'Untick what you do not want to share',
    sensitive: 'Sensitive',
    window: (span: string) => `for ${span} once used`,
    terms: 'Terms',
    agent: 'Agent',
    purpose: 'Purpose',
    dates: 'Data from',
    allDates: 'Any date',
    goesTo: 'Goes to',
    local: 'A local model',
    cloud: 'A cloud model',
    howLong: 'For how long',
    thisTask: 'This task only',
    until: (at: string) => `Until ${at} at the latest`,
    atMost: 'At most. A shorter limit beside a field still applies.',
    statement: 'The request in full',
    allow: 'Allow',
    allowSome: (chosen: number, all: number) => `Allow ${chosen} of ${all}`,
    list: (names: string[]) => names.join(', '),
    statuses: { approved: 'You allowed this', declined: 'Declined', lapsed: 'Expired' },
    revocable: 'In My agents you can see what was shared, and revoke it.',
    over: 'Nothing was shared under this request.',
  },
  zh: {
    wants: '请求使用您的数据，用于',
    fields: '不想提供的可以取消勾选',
    sensitive: '敏感',
    window: (span) => `首次使用后 ${span}内有效`,
    terms: '授权范围',
    agent: '智能体',
    purpose: '用途',
    dates: '数据日期',
    allDates: '不限',
    goesTo: '数据去向',
    local: '本地模型',
    cloud: '云端模型',
    howLong: '有效期',
    thisTask: '仅本次任务',
    until: (at) => `最迟至 ${at}`,
    atMost: '此为最长期限，各项数据自身的时限仍然适用。',
    statement: '请求全文',
    allow: '同意',
    allowSome: (chosen, all) => `同意 ${chosen}/${all} 项`,
    list: (names) => names.join('、'),
    statuses: { approved: '您已同意', declined: '已拒绝', lapsed: '已过期' },
    revocable: '您可以在“我的智能体”中查看已提供的数据，或撤销授权。',
    over: '未依据此请求提供任何数据。',
  },
});

type Request = Schemas['ConsentRequest'];
type Terms = Pick<Request, 'agentName' | 'purposeTitle' | 'from' | 'to' | 'model' | 'vendor' | 'items'>;

export function titlesOf(items: Terms['items']): string {
  return t.list([...new Set(items.map(({ title }) => title))]);
}

/** How much is shared, and any limit of the fields' own on how long. */
export function extentOf(items: Terms['items']): string {
  const extents = items.map(({ extent, once, maxUseSeconds }) =>
    once || maxUseSeconds === undefined ? extent : `${extent} · ${t.window(duration(maxUseSeconds * 1_000))}`,
  );
  return [...new Set(extents)].join('; ');
}

export function destinationOf({ model, vendor }: Pick<Terms, 'model' | 'vendor'>): ReactNode {
  if (model === 'local' || vendor === undefined) return t[model];
  return (
    <>
      {t.cloud} · <Untrusted>{vendor}</Untrusted>
    </>
  );
}

export function consentFacts(terms: Terms): [string, ReactNode][] {
  const ends = [terms.from, terms.to].map((day) => (day === undefined ? '…' : calendarDay(day)));
  const dates = (terms.from ?? terms.to) === undefined ? t.allDates : [...new Set(ends)].join(' – ');
  const reads = terms.items.some(({ operation }) => operation === 'read');
  return [
    [t.agent, <Untrusted key="agent">{terms.agentName}</Untrusted>],
    [t.purpose, terms.purposeTitle],
    [t.dates, reads ? dates : undefined],
    [t.goesTo, reads ? destinationOf(terms) : undefined],
  ];
}

export function Consent({ request }: { request: Request }): ReactElement {
  const { status } = request;
  if (status === 'pending') return <ConsentQuestion request={request} />;
  const isAllowed = status === 'approved';
  return (
    <>
      <Verdict
        tone={isAllowed ? 'green' : 'gray'}
        icon={isAllowed ? Check : status === 'lapsed' ? Clock : X}
        title={t.statuses[status]}
        hint={isAllowed ? t.revocable : t.over}
      >
        <Facts of={consentFacts(request).slice(0, 2)} />
      </Verdict>
      <ToMyAgents />
    </>
  );
}

function ConsentQuestion({ request }: { request: Request }): ReactElement {
  const stepUp = useStepUp();
  const { id, items, reason } = request;
  const [fields, setFields] = useState(request.fields);
  const [days, setDays] = useState(0);
  const approve = (): Promise<unknown> => {
    const choice = { fields, until: days > 0 ? new Date(Date.now() + days * DAY_MS).toISOString() : undefined };
    return stepUp({
      subject: { action: 'approve_consent', id, ...choice },
      summary: `${titlesOf(items.filter(({ field }) => fields.includes(field)))} · ${request.purposeTitle}`,
      send: (factor) => api.approveConsentRequest({ path: { id }, body: { ...choice, factor } }),
    });
  };
  const spans = [
    { value: '0', label: t.thisTask },
    ...STANDING_DAYS.map((span) => ({ value: String(span), label: duration(span * DAY_MS) })),
  ];
  return (
    <>
      <Ask agent={<Untrusted>{request.agentName}</Untrusted>} wants={t.wants}>
        <span className="purpose">{request.purposeTitle}</span>
      </Ask>
      <Card title={t.fields}>
        <Checkbox.Group value={fields} onChange={setFields}>
          <div className="stack">
            {request.fields.map((field) => (
              <Field key={field} field={field} items={items.filter((item) => item.field === field)} />
            ))}
          </div>
        </Checkbox.Group>
      </Card>
      {reason !== undefined && <Quoted by="agent">{reason}</Quoted>}
      <Card title={t.terms}>
        <Facts of={consentFacts(request).slice(2)} />
        <NativeSelect
          label={t.howLong}
          description={days === 0 ? t.until(dateTime(request.expiresAt)) : t.atMost}
          inputWrapperOrder={['label', 'input', 'description']}
          data={spans}
          value={days}
          onChange={({ currentTarget }) => setDays(Number(currentTarget.value))}
        />
        <details>
          <summary>{t.statement}</summary>
          <Untrusted>{request.statement}</Untrusted>
        </details>
      </Card>
      <Answers
        yes={fields.length === request.fields.length ? t.allow : t.allowSome(fields.length, request.fields.length)}
        canApprove={fields.length > 0}
        approve={approve}
        decline={() => api.declineConsentRequest({ path: { id } })}
      />
    </>
  );
}

/** One field may be asked for in several forms, and is allowed in all of them or in none. */
function Field({ field, items }: { field: string; items: Terms['items'] }): ReactElement {
  const label = (
    <>
      <span className="sentence">{titlesOf(items)}</span>{' '}
      {items.some(({ strong }) => strong) && <Tag tone="yellow">{t.sensitive}</Tag>}
    </>
  );
  return <Checkbox size="md" value={field} label={label} description={extentOf(items)} />;
}
