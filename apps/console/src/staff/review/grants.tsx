import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { api } from '../kit/api.js';
import { FilterTabs, useFilters } from '../kit/filters.js';
import { Action } from '../kit/form.js';
import { Page } from '../kit/page.js';
import { type Column, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Code, Time } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Grants',
    hint: 'What reviewers have allowed. Revoking stops the very next read.',
    empty: 'No grants here',
    until: 'Until',
  },
  zh: {
    title: '已授权',
    hint: '审核员已批准的访问。撤销后，下一次读取即被拒绝。',
    empty: '暂无授权',
    until: '有效期至',
  },
});

const STATUSES: Schemas['Grant']['status'][] = ['active', 'revoked', 'ended'];

const COLUMNS: Column<Schemas['Grant']>[] = [
  { head: w.agent, cell: ({ agentName }) => <Untrusted>{agentName}</Untrusted> },
  { head: w.fields, cell: ({ fields }) => <Code>{fields.join(', ')}</Code> },
  { head: w.purpose, cell: ({ purpose }) => <Code>{purpose}</Code>, minor: true },
  { head: t.until, cell: ({ expiresAt }) => <Time at={expiresAt} />, minor: true },
  {
    cell: ({ id, status, statement }) =>
      status === 'active' && (
        <Action
          look="row"
          danger
          label={w.revoke}
          hint={<Untrusted>{statement}</Untrusted>}
          submit={() => api.revokeGrant({ path: { id } })}
          done={term('revoked')}
        />
      ),
  },
];

export function Grants(): ReactElement {
  const status = useFilters().oneOf('status', STATUSES) ?? 'active';
  return (
    <Page title={t.title} hint={t.hint}>
      <FilterTabs name="status" value={status} codes={STATUSES} />
      <PagedTable
        list="listGrants"
        request={{ query: { status } }}
        label={t.title}
        columns={COLUMNS}
        empty={[t.empty]}
      />
    </Page>
  );
}
