import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { DayFilters, FilterBar, FilterTabs, TextFilter, useFilters } from '../kit/filters.js';
import { Page } from '../kit/page.js';
import { type Column, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Code, Dim, pathTo, Status, Time, To, UserId } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Data access',
    hint: 'Each field that an agent was given or refused. No value that was read is ever recorded.',
    field: 'Field',
    outcome: 'Outcome',
    why: 'Why was this denied?',
    empty: 'No agent has asked for data yet',
  },
  zh: {
    title: '数据访问',
    hint: '智能体获得或被拒绝的每个字段。读取到的数据本身不会被记录。',
    field: '字段',
    outcome: '结果',
    why: '为什么被拒绝？',
    empty: '尚无智能体请求数据',
  },
});

type Access = Schemas['DataAccess'];

const OUTCOMES: Access['outcome'][] = ['released', 'denied'];

function Verdict({ access: { outcome, code, agentId, purpose, field, operation } }: { access: Access }): ReactElement {
  if (outcome === 'released') return <Status code={outcome} />;
  return (
    <>
      <Status code={outcome} /> <Dim>{code && term(code)}</Dim>
      <div>
        <To href={pathTo('/permissions', { view: 'explain', agentId, purpose, node: field, operation })}>{t.why}</To>
      </div>
    </>
  );
}

const COLUMNS: Column<Access>[] = [
  { head: t.field, cell: ({ field }) => <Code>{field}</Code> },
  { head: t.outcome, cell: (access) => <Verdict access={access} /> },
  { head: w.agent, cell: ({ agentName }) => <Untrusted>{agentName}</Untrusted>, minor: true },
  { head: w.user, cell: ({ userId }) => (userId ? <UserId id={userId} /> : <Dim>—</Dim>), minor: true },
  { head: w.time, cell: ({ at }) => <Time at={at} />, minor: true },
];

export function Accesses(): ReactElement {
  const { get, oneOf, range, any } = useFilters();
  const outcome = oneOf('outcome', OUTCOMES);
  const query = { ...range, outcome, userId: get('userId'), agentId: get('agentId'), field: get('field') };
  return (
    <Page title={t.title} hint={t.hint}>
      <FilterTabs name="outcome" value={outcome ?? 'all'} codes={['all', ...OUTCOMES]} />
      <FilterBar>
        <TextFilter name="userId" label={w.userId} />
        <TextFilter name="agentId" label={w.agentId} />
        <TextFilter name="field" label={t.field} />
        <DayFilters />
      </FilterBar>
      <PagedTable
        list="searchAccesses"
        request={{ query }}
        label={t.title}
        columns={COLUMNS}
        href={({ traceId }) => `/traces/${traceId}`}
        filtered={any}
        empty={[t.empty]}
      />
    </Page>
  );
}
