import { Group, NativeSelect, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { duration, MINUTE_MS } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Quoted, Untrusted } from '../../shared/untrusted.js';
import { api } from '../kit/api.js';
import { FilterTabs, useFilters } from '../kit/filters.js';
import { Action } from '../kit/form.js';
import { Facts, Note, Page } from '../kit/page.js';
import { useOwnId, useRole } from '../kit/session.js';
import { type Column, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Id, Status, Time, Who } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Sealed content',
    hint: "Users' words and other personal content are sealed. An auditor asks for one trace, and someone else approves.",
    empty: 'No requests here',
    ask: 'Ask to read sealed content',
    send: 'Ask',
    askHint: 'Another auditor, a reviewer or an admin must approve. Each reading is then recorded.',
    asked: 'Your request is waiting for approval',
    lasts: 'For how long',
    askedBy: 'Asked by',
    until: 'Until',
    reads: 'Readings',
    commits: 'Commits',
    several: 'This trace touches several streams, so it may concern more than one user.',
    withdraw: 'Withdraw',
  },
  zh: {
    title: '加密内容',
    hint: '用户原话等个人内容均已加密。审计员可针对单条链路提出申请，并由他人批准。',
    empty: '暂无申请',
    ask: '申请查看加密内容',
    send: '提交申请',
    askHint: '须由另一位审计员、审核员或管理员批准，此后每次查看都会被记录。',
    asked: '申请已提交，等待批准',
    lasts: '有效时长',
    askedBy: '申请人',
    until: '截止时间',
    reads: '查看次数',
    commits: '提交数',
    several: '此链路涉及多个事件流，可能与多位用户有关。',
    withdraw: '撤回',
  },
});

type Unsealing = Schemas['Unsealing'];

const STATUSES: Unsealing['status'][] = ['pending', 'approved', 'declined', 'revoked', 'expired'];
const MINUTES = [15, 60, 240, 1_440].map((value) => ({ value: String(value), label: duration(value * MINUTE_MS) }));

export function AskToUnseal({ traceId }: { traceId: string }): ReactElement {
  return (
    <Action
      label={t.ask}
      verb={t.send}
      hint={t.askHint}
      done={t.asked}
      submit={(answers) =>
        api.requestUnsealing({ body: { traceId, reason: answers.text('reason'), minutes: answers.integer('minutes') } })
      }
    >
      <TextInput name="reason" label={w.reason} maxLength={500} required data-autofocus />
      <NativeSelect name="minutes" label={t.lasts} data={MINUTES} defaultValue="60" />
    </Action>
  );
}

function Answer({ request }: { request: Unsealing }): ReactElement {
  const { id, status, requestedBy, reason, minutes, extent, traceId } = request;
  const isOwn = requestedBy.id === useOwnId();
  const ending = status === 'approved' ? w.revoke : isOwn ? t.withdraw : w.decline;
  return (
    <Group gap={4} justify="flex-end">
      {status === 'pending' && !isOwn && (
        <Action
          look="row"
          label={w.approve}
          submit={() => api.approveUnsealing({ path: { id } })}
          done={term('approved')}
        >
          <Quoted caption={w.reason}>{reason}</Quoted>
          <Facts
            of={[
              [t.askedBy, <Who actor={requestedBy} />],
              [w.trace, <Id id={traceId} />],
              [t.commits, extent.commits],
              [t.lasts, duration(minutes * MINUTE_MS)],
            ]}
          />
          {extent.streams > 1 && <Note tone="yellow">{t.several}</Note>}
        </Action>
      )}
      {(status === 'pending' || status === 'approved') && (
        <Action look="row" danger label={ending} submit={() => api.endUnsealing({ path: { id } })} />
      )}
    </Group>
  );
}

export function Unsealings(): ReactElement {
  const status = useFilters().oneOf('status', STATUSES);
  const isAuditor = useRole('auditor');
  const columns: Column<Unsealing>[] = [
    { head: w.reason, cell: ({ reason }) => <Untrusted>{reason}</Untrusted> },
    { head: w.status, cell: (request) => <Status code={request.status} /> },
    { head: t.askedBy, cell: ({ requestedBy }) => <Who actor={requestedBy} />, minor: true },
    { head: t.reads, cell: ({ reads }) => reads, right: true, minor: true },
    { head: t.until, cell: ({ expiresAt }) => <Time at={expiresAt} />, minor: true },
    { cell: (request) => <Answer request={request} /> },
  ];
  return (
    <Page title={t.title} hint={t.hint}>
      <FilterTabs name="status" value={status ?? 'all'} codes={['all', ...STATUSES]} />
      <PagedTable
        list="listUnsealings"
        request={{ query: { status } }}
        label={t.title}
        columns={columns}
        href={isAuditor ? ({ traceId }) => `/traces/${traceId}` : undefined}
        empty={[t.empty]}
      />
    </Page>
  );
}
