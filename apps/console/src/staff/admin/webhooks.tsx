import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { useLocation } from 'wouter';
import type { Schemas } from '#client';
import { count, duration } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { api, useApi } from '../kit/api.js';
import { FilterTabs, useFilters } from '../kit/filters.js';
import { Action } from '../kit/form.js';
import { Facts, Loaded, Note, Page, Section } from '../kit/page.js';
import { Secret } from '../kit/secret.js';
import { type Column, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Code, Id, Pill, Status, Time } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Webhooks',
    hint: 'Signed notices of what happens, sent to your own systems.',
    empty: 'No webhooks yet',
    emptyHint: 'Add one to tell users what waits for them, or to follow payments elsewhere.',
    add: 'Add a webhook',
    url: 'URL',
    kinds: 'Kinds of notice',
    kindsHint: 'With none ticked, it gets them all.',
    pending: 'Pending',
    failed: 'Failed',
    deliveries: 'Deliveries',
    noDeliveries: 'No deliveries here',
    about: 'About',
    attempts: 'Attempts',
    answer: 'Last answer',
    again: 'Send again',
    allAgain: 'Send all again',
    allAgainHint: 'Whatever is pending or has failed is sent now.',
    queued: (size: string) => `${size} will be sent again`,
    ping: 'Send a test',
    rotate: 'Replace the secret',
    overlap: 'The old secret also signs for',
    leaked: 'No time at all: it has leaked',
    oldUntil: 'Old secret signs until',
    off: 'Switch off',
    offHint: 'Notices are held back until it is switched on again.',
    on: 'Switch on',
    gone: 'The endpoint answered that it is gone, so it was switched off.',
    remove: 'Remove',
    removeHint: 'Its secret and its deliveries go too. This cannot be undone.',
  },
  zh: {
    title: 'Webhook',
    hint: '将带签名的事件通知发送到您自己的系统。',
    empty: '暂无 Webhook',
    emptyHint: '添加后可提醒用户处理待办事项，或在其他系统中跟踪付款。',
    add: '添加 Webhook',
    url: '地址',
    kinds: '通知类型',
    kindsHint: '不勾选则接收全部类型。',
    pending: '待发送',
    failed: '失败',
    deliveries: '投递记录',
    noDeliveries: '暂无投递记录',
    about: '对象',
    attempts: '尝试次数',
    answer: '最近响应',
    again: '重新发送',
    allAgain: '全部重发',
    allAgainHint: '立即发送所有待发送和失败的通知。',
    queued: (size) => `将重新发送 ${size} 条`,
    ping: '发送测试',
    rotate: '更换密钥',
    overlap: '旧密钥继续签名的时长',
    leaked: '立即停用（密钥已泄露）',
    oldUntil: '旧密钥有效至',
    off: '停用',
    offHint: '重新启用之前，通知将被暂存。',
    on: '启用',
    gone: '接收端表示该地址已不存在，因此已自动停用。',
    remove: '删除',
    removeHint: '其密钥和投递记录将一并删除，且无法恢复。',
  },
});

type Webhook = Schemas['Webhook'];
type Delivery = Schemas['WebhookDelivery'];
type Kind = Webhook['kinds'][number];

/** A record, so that a kind added to the API does not compile until it is here. */
// prettier-ignore
const OFFERED: Record<Kind, true> = {
  confirmation_needed: true, action_needed: true, authorization_ready: true, alert: true,
  payment_made: true, payment_failed: true, payment_rejected: true,
  payment_declined: true, payment_expired: true, payment_cancelled: true,
  refund_approval_needed: true, refund_requested: true, refund_made: true, refund_failed: true, refund_declined: true,
  dispute_opened: true, dispute_closed: true,
  mandate_proposed: true, mandate_granted: true, mandate_declined: true, mandate_revoked: true,
  consent_needed: true, review_needed: true, consent_granted: true, consent_declined: true, grant_revoked: true,
  factor_reset_requested: true, factor_reset_cancelled: true,
  break_raised: true, break_cleared: true, break_resolved: true, user_erased: true,
};
const KINDS = Object.keys(OFFERED) as Kind[];
const STATUSES: Delivery['status'][] = ['pending', 'failed', 'delivered'];
const OVERLAPS = [86_400, 3_600].map((seconds) => ({ value: String(seconds), label: duration(seconds * 1_000) }));

function WebhookFields({ webhook }: { webhook?: Webhook }): ReactElement {
  return (
    <>
      <TextInput
        type="url"
        name="url"
        label={t.url}
        placeholder="https://"
        defaultValue={webhook?.url}
        required
        data-autofocus
      />
      <TextInput name="name" label={w.name} defaultValue={webhook?.name} />
      <Checkbox.Group label={t.kinds} description={t.kindsHint} defaultValue={webhook?.kinds}>
        <div className="ticks">
          {KINDS.map((kind) => (
            <Checkbox key={kind} size="xs" name="kind" value={kind} label={<Code>{kind}</Code>} />
          ))}
        </div>
      </Checkbox.Group>
    </>
  );
}

function termsOf(answers: Answers): Schemas['NewWebhook'] {
  const kinds = KINDS.filter((kind) => answers.ticked('kind').includes(kind));
  return { url: answers.text('url'), name: answers.optional('name'), kinds: kinds.length > 0 ? kinds : undefined };
}

const COLUMNS: Column<Webhook>[] = [
  { head: w.name, cell: ({ name }) => <Untrusted>{name}</Untrusted> },
  { head: t.url, cell: ({ origin }) => <Code>{origin}</Code>, minor: true },
  { head: w.status, cell: ({ enabled }) => <Status code={enabled ? 'enabled' : 'disabled'} /> },
  { head: t.pending, cell: ({ pending }) => count(pending), right: true, minor: true },
  { head: t.failed, cell: ({ failed }) => (failed > 0 ? <Pill tone="red">{count(failed)}</Pill> : 0), right: true },
];

export function Webhooks(): ReactElement {
  const add = (
    <Action
      look="primary"
      wide
      label={t.add}
      submit={(answers) => api.createWebhook({ body: termsOf(answers) })}
      show={({ secret }) => <Secret value={secret} />}
    >
      <WebhookFields />
    </Action>
  );
  return (
    <Page title={t.title} hint={t.hint} actions={add}>
      <PagedTable
        list="listWebhooks"
        request={{}}
        label={t.title}
        columns={COLUMNS}
        href={({ id }) => `/webhooks/${id}`}
        empty={[t.empty, t.emptyHint]}
      />
    </Page>
  );
}

function answerOf({ outcome, responseStatus, errorCode }: Partial<Schemas['WebhookPing']>): string {
  return [outcome && term(outcome), responseStatus, errorCode].filter(Boolean).join(' · ');
}

function WebhookActions({ webhook }: { webhook: Webhook }): ReactElement {
  const [, navigate] = useLocation();
  const [path, { enabled }] = [{ id: webhook.id }, webhook];
  const change = (answers: Answers): Promise<unknown> => {
    const { kinds = KINDS, ...terms } = termsOf(answers);
    return api.changeWebhook({ path, body: { ...terms, kinds } });
  };
  return (
    <>
      <Action
        label={t.ping}
        submit={() => api.pingWebhook({ path })}
        show={(ping) => <Note tone={ping.outcome === 'delivered' ? 'green' : 'red'}>{answerOf(ping)}</Note>}
      />
      <Action wide label={w.edit} verb={w.save} submit={change} done={w.saved}>
        <WebhookFields webhook={webhook} />
      </Action>
      <Action
        label={t.rotate}
        submit={(answers) => api.rotateWebhookSecret({ path, body: { overlapSeconds: answers.integer('overlap') } })}
        show={({ secret }) => <Secret value={secret} />}
      >
        <NativeSelect name="overlap" label={t.overlap} data={[...OVERLAPS, { value: '0', label: t.leaked }]} />
      </Action>
      <Action
        label={enabled ? t.off : t.on}
        hint={enabled && t.offHint}
        submit={() => (enabled ? api.disableWebhook : api.enableWebhook)({ path })}
      />
      <Action
        danger
        label={t.remove}
        hint={t.removeHint}
        submit={() => api.removeWebhook({ path })}
        onDone={() => navigate('/webhooks')}
      />
    </>
  );
}

function Deliveries({ id }: { id: string }): ReactElement {
  const status = useFilters().oneOf('status', STATUSES);
  const columns: Column<Delivery>[] = [
    { head: w.kind, cell: ({ kind }) => <Code>{kind}</Code> },
    { head: w.status, cell: (delivery) => <Status code={delivery.status} /> },
    { head: t.about, cell: ({ subjectId }) => <Id id={subjectId} />, minor: true },
    { head: t.attempts, cell: ({ attempts }) => attempts, right: true, minor: true },
    { head: t.answer, cell: answerOf, minor: true },
    { head: w.time, cell: ({ createdAt }) => <Time at={createdAt} />, minor: true },
    {
      cell: ({ id: deliveryId }) => (
        <Action look="row" label={t.again} submit={() => api.redeliverWebhookDelivery({ path: { id, deliveryId } })} />
      ),
    },
  ];
  const again = (
    <Action
      label={t.allAgain}
      hint={t.allAgainHint}
      submit={() => api.redeliverWebhook({ path: { id } })}
      done={(sent) => t.queued(count(sent.count))}
    />
  );
  return (
    <Section title={t.deliveries} actions={again}>
      <FilterTabs name="status" value={status ?? 'all'} codes={['all', ...STATUSES]} />
      <PagedTable
        list="listWebhookDeliveries"
        request={{ path: { id }, query: { status } }}
        label={t.deliveries}
        columns={columns}
        pollWhile={(delivery) => delivery.status === 'pending'}
        empty={[t.noDeliveries]}
      />
    </Section>
  );
}

export function WebhookPage({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useApi('getWebhook', { path: { id } })}>
      {(webhook) => (
        <Page
          title={webhook.name}
          badge={<Status code={webhook.enabled ? 'enabled' : 'disabled'} />}
          back={['/webhooks', t.title]}
          actions={<WebhookActions webhook={webhook} />}
        >
          {webhook.disabledBy === 'endpoint' && <Note tone="yellow">{t.gone}</Note>}
          <Facts
            of={[
              [t.url, <Code>{webhook.url ?? webhook.origin}</Code>],
              [t.kinds, webhook.kinds.length === KINDS.length ? w.all : <Code>{webhook.kinds.join(', ')}</Code>],
              [t.oldUntil, webhook.previousSecretUntil && <Time at={webhook.previousSecretUntil} />],
            ]}
          />
          <Deliveries id={id} />
        </Page>
      )}
    </Loaded>
  );
}
