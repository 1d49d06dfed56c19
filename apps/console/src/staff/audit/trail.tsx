import type { ReactElement } from 'react';
import { messages } from '../../shared/language.js';
import { DayFilters, FilterBar, TextFilter, useFilters } from '../kit/filters.js';
import { Page } from '../kit/page.js';
import { type Column, PagedTable } from '../kit/table.js';
import { Code, pathTo, shortId, Time, To, Who } from '../kit/values.js';
import { w } from '../kit/words.js';
import { type Commit, Outcome } from './commit.js';

const t = messages({
  en: {
    title: 'Audit trail',
    hint: 'Everything that was recorded, newest first. A row opens its whole trace.',
    what: 'What happened',
    stream: 'Stream',
    traceId: 'Trace ID',
    actorId: 'Key or session ID',
  },
  zh: {
    title: '审计记录',
    hint: '所有已记录的操作，按时间倒序排列。点击一行可查看完整链路。',
    what: '事件',
    stream: '事件流',
    traceId: '链路编号',
    actorId: '密钥或会话编号',
  },
});

export function Trail(): ReactElement {
  const { get, range, any } = useFilters();
  const [userId, stream] = [get('userId'), get('stream')];
  const columns: Column<Commit>[] = [
    { head: t.what, cell: (commit) => <Outcome of={commit} /> },
    { head: w.by, cell: ({ actor }) => <Who actor={actor[0]} />, minor: true },
    {
      head: t.stream,
      minor: true,
      cell: ({ stream: name, revision }) => (
        <To href={pathTo('/streams', { ...(userId ? { userId } : { stream: name }), from: revision, at: revision })}>
          <Code>{`${shortId(name)} #${revision}`}</Code>
        </To>
      ),
    },
    { head: w.time, cell: ({ at }) => <Time at={at} /> },
  ];
  return (
    <Page title={t.title} hint={t.hint}>
      <FilterBar>
        <TextFilter name="userId" label={w.userId} />
        <TextFilter name="stream" label={t.stream} />
        <TextFilter name="traceId" label={t.traceId} />
        <TextFilter name="actorId" label={t.actorId} />
        <DayFilters />
      </FilterBar>
      <PagedTable
        list="searchTrail"
        request={{ query: { ...range, userId, stream, traceId: get('traceId'), actorId: get('actorId') } }}
        label={t.title}
        columns={columns}
        href={({ traceId }) => `/traces/${traceId}`}
        filtered={any}
      />
    </Page>
  );
}
