import { Group, Stack } from '@mantine/core';
import { LockKeyhole } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Empty } from '../../shared/states.js';
import { Quoted, Untrusted } from '../../shared/untrusted.js';
import { api, MAX_PAGE, useApi } from '../kit/api.js';
import { eventName, eventTone } from '../kit/events.js';
import { Action } from '../kit/form.js';
import { type Moment, Note, Page, Timeline } from '../kit/page.js';
import { reasonName } from '../kit/reasons.js';
import { useOwnId } from '../kit/session.js';
import { Paged } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { amount, Code, Dim, Id, Json, Stamp, To } from '../kit/values.js';
import { w } from '../kit/words.js';
import { AskToUnseal } from './unsealings.js';

const t = messages({
  en: {
    trail: 'Audit trail',
    empty: 'Nothing is recorded under this trace',
    sealed: 'Sealed',
    withheld: 'Not offered for reading',
    raw: 'Event',
    explain: 'Explain this payment',
    waiting: 'Your request to read the sealed content waits for a colleague to approve it.',
    reveal: 'Reveal sealed content',
    words: "The user's own words",
    answered: "The assistant's message that the user answered",
    content: 'Sealed content, written outside Countersign',
  },
  zh: {
    trail: '审计记录',
    empty: '此链路下没有记录',
    sealed: '已加密',
    withheld: '不提供查看',
    raw: '原始事件',
    explain: '解释这笔付款',
    waiting: '您查看加密内容的申请正在等待同事批准。',
    reveal: '显示加密内容',
    words: '用户原话',
    answered: '用户所回复的助手消息',
    content: '加密内容，并非由 Countersign 撰写',
  },
});

type Unsealed = Schemas['UnsealedItem'];

/** The fields that a line of the timeline shows, of whichever events have them. */
type TracedEvent = Schemas['TracedEvent'] &
  Partial<Record<'paymentId' | 'currency' | 'merchantId' | 'purpose' | 'kind' | 'verdict' | 'code', string>> & {
    amountMinor?: number;
    sources?: string[];
    reasons?: ({ code: string } | string)[];
    items?: { field?: string; code?: string }[];
  };

const COMMITS_A_PAGE = 100;

function Gist({ event }: { event: TracedEvent }): ReactElement {
  const { type, paymentId, amountMinor, currency, merchantId, purpose, verdict, sources, reasons, items } = event;
  const names = [merchantId, purpose, ...[sources ?? []].flat(), ...[items ?? []].flat().map(({ field }) => field)];
  const said = [
    amountMinor !== undefined && currency !== undefined && amount(amountMinor, currency),
    verdict && term(verdict),
    ...[reasons ?? []].flat().map((reason) => reasonName(typeof reason === 'string' ? reason : reason.code)),
    ...new Set([items ?? []].flat().map(({ code }) => code && term(code))),
  ].filter(Boolean);
  return (
    <Group gap="xs" style={{ rowGap: 0 }}>
      {said.length > 0 && <Untrusted>{said.join(' · ')}</Untrusted>}
      {names.map((name, index) => typeof name === 'string' && <Code key={index}>{name}</Code>)}
      {type === 'IntentRecorded' && <To href={`/explain/${paymentId ?? ''}`}>{t.explain}</To>}
    </Group>
  );
}

function SealedContent({ item: { type, field, text, json, withheld } }: { item: Unsealed }): ReactElement {
  if (withheld) return <Dim>{withheld === 'erased' ? w.erased : t.withheld}</Dim>;
  const parts: unknown[] = typeof json === 'object' ? Object.values(json) : [text];
  const shown = parts.every((part) => typeof part === 'string') ? parts.join('\n') : JSON.stringify(json, null, 2);
  if (shown === '') return <></>;
  const speaker = field === 'sealedShown' ? t.answered : t.words;
  return <Quoted caption={type === 'UtteranceRecorded' ? speaker : t.content}>{shown}</Quoted>;
}

function momentOf(event: TracedEvent, unsealed: readonly Unsealed[] | undefined): Moment {
  const { type, stream, revision, at, actor, kind } = event;
  const isSealed = !unsealed && Object.keys(event).some((field) => field.startsWith('sealed'));
  const opened = unsealed?.filter((item) => item.stream === stream && item.revision === revision) ?? [];
  return {
    key: `${stream} ${revision}`,
    tone: eventTone(type),
    title: (
      <>
        {type === 'TraceStepRecorded' && kind ? term(kind) : eventName(type)}{' '}
        {isSealed && <LockKeyhole size={12} role="img" aria-label={t.sealed} />}
      </>
    ),
    meta: <Stamp at={at} actor={actor} />,
    body: (
      <Stack gap={4} maw={720}>
        <Gist event={event} />
        {opened.map((item) => (
          <SealedContent key={item.field} item={item} />
        ))}
        <Json value={event} label={t.raw} />
      </Stack>
    ),
  };
}

async function readSealed(id: string): Promise<Unsealed[]> {
  const items = [];
  for await (const item of api.paginate('readUnsealed', { path: { id }, query: { limit: MAX_PAGE } })) items.push(item);
  return items;
}

/** What is revealed is held by this page alone, and goes when the page or the approval does. */
export function TracePage({ id }: { id: string }): ReactElement {
  const ownId = useOwnId();
  const [revealed, setRevealed] = useState<Unsealed[]>();
  const isOpen = ({ traceId, requestedBy, status }: Schemas['Unsealing']): boolean =>
    traceId === id && requestedBy.id === ownId && (status === 'pending' || status === 'approved');
  const requests = useApi(
    'listUnsealings',
    { query: { traceId: id } },
    { pollWhile: ({ items }) => items.some(isOpen) },
  );
  const own = requests.data?.items.filter(isOpen) ?? [];
  const approved = own.find(({ status }) => status === 'approved');
  const unsealed = approved && revealed;
  const action = approved ? (
    <Action
      look="primary"
      label={t.reveal}
      hint={w.recorded}
      submit={() => readSealed(approved.id)}
      onDone={setRevealed}
    />
  ) : (
    own.length === 0 && <AskToUnseal traceId={id} />
  );
  return (
    <Page title={w.trace} hint={<Id id={id} whole />} back={['/trail', t.trail]} actions={!unsealed && action}>
      {!approved && own.length > 0 && <Note tone="yellow">{t.waiting}</Note>}
      <Paged list="listTraceEvents" request={{ path: { id } }} size={COMMITS_A_PAGE}>
        {(events) =>
          events.length === 0 ? (
            <Empty title={t.empty} />
          ) : (
            <Timeline of={events.map((event) => momentOf(event, unsealed))} />
          )
        }
      </Paged>
    </Page>
  );
}
