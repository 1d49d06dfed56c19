import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { api } from '../kit/api.js';
import { Action } from '../kit/form.js';
import { Page, Section } from '../kit/page.js';
import { SearchedTable } from '../kit/searched-table.js';
import { useRole } from '../kit/session.js';
import { type Column, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Id, Pill, Status, Time, UserId, Who } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Legal holds',
    hint: 'A user under a hold is not erased until it is released.',
    place: 'Place a hold',
    placed: 'The hold is in place',
    reasonHint: 'For staff. The user is never shown it.',
    sealed: 'Sealed',
    release: 'Release',
    released: 'Released',
    releaseTitle: (userId: string) => `Release the hold on ${userId}`,
    releaseHint:
      'If the user has asked to be erased and nothing else is in the way, they are erased within seconds, for good.',
    empty: 'No holds',
    erasures: 'Erasures',
    noErasures: 'Nobody has asked to be erased',
    waitsFor: 'Waits for',
    asked: 'Asked',
  },
  zh: {
    title: '法律保全',
    hint: '处于保全中的用户，在解除之前不会被删除。',
    place: '设置保全',
    placed: '保全已设置',
    reasonHint: '仅供员工查看，不会向用户展示。',
    sealed: '已加密',
    release: '解除',
    released: '已解除',
    releaseTitle: (userId) => `解除对 ${userId} 的保全`,
    releaseHint: '若该用户已申请删除且没有其他阻碍，其数据将在数秒内被永久删除。',
    empty: '暂无保全',
    erasures: '删除申请',
    noErasures: '暂无删除申请',
    waitsFor: '等待事项',
    asked: '申请时间',
  },
});

const ERASURES: Column<Schemas['ListedErasure']>[] = [
  { head: w.user, cell: ({ userId, pseudonym }) => (userId ? <UserId id={userId} /> : <Id id={pseudonym} />) },
  { head: w.status, cell: ({ status }) => <Status code={status} /> },
  {
    head: t.waitsFor,
    cell: ({ reasons }) => [...new Set(reasons.map(({ code }) => term(code)))].join(' · '),
    minor: true,
  },
  { head: t.asked, cell: ({ requestedAt }) => requestedAt && <Time at={requestedAt} />, minor: true },
];

function HoldStatus({ hold: { id, status, userId } }: { hold: Schemas['LegalHold'] }): ReactElement {
  const isAdmin = useRole('admin');
  if (status === 'released') return <Pill tone="gray">{t.released}</Pill>;
  if (!isAdmin) return <Status code={status} />;
  return (
    <Action
      look="row"
      danger
      label={t.release}
      title={t.releaseTitle(userId ?? '')}
      hint={t.releaseHint}
      submit={() => api.releaseLegalHold({ path: { id } })}
      done={t.released}
    />
  );
}

const HOLDS: Column<Schemas['LegalHold']>[] = [
  { head: w.user, cell: ({ userId }) => <UserId id={userId} /> },
  {
    head: w.reason,
    cell: ({ reason, userId }) => <Untrusted>{reason ?? (userId === null ? w.erased : t.sealed)}</Untrusted>,
  },
  { head: w.by, cell: ({ placedBy }) => <Who actor={placedBy} />, minor: true },
  { head: w.time, cell: ({ placedAt }) => <Time at={placedAt} />, minor: true },
  { cell: (hold) => <HoldStatus hold={hold} /> },
];

export function Holds(): ReactElement {
  const place = useRole('admin') && (
    <Action
      look="primary"
      label={t.place}
      done={t.placed}
      submit={(answers) =>
        api.placeLegalHold({ body: { userId: answers.text('userId'), reason: answers.text('reason') } })
      }
    >
      <TextInput name="userId" label={w.userId} required data-autofocus />
      <TextInput name="reason" label={w.reason} description={t.reasonHint} required />
    </Action>
  );
  return (
    <Page title={t.title} hint={t.hint} actions={place}>
      <SearchedTable
        list="listLegalHolds"
        by={['userId', w.userId]}
        label={t.title}
        columns={HOLDS}

        empty={[t.empty]}
      />
      <Section title={t.erasures}>
        <PagedTable list="listErasures" request={{}} label={t.erasures} columns={ERASURES} empty={[t.noErasures]} />
      </Section>
    </Page>
  );
}
