import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { api, useApi } from '../kit/api.js';
import { Action, Peek } from '../kit/form.js';
import { Loaded } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { type Column, PagedTable } from '../kit/table.js';
import { Status, Time, Who } from '../kit/values.js';
import { w } from '../kit/words.js';
import { Changes } from './changes.js';
import type { PolicyKind } from './draft.js';

const t = messages({
  en: {
    published: 'The new rules are in force',
    history: 'History',
    changes: 'Changes',
    restores: (version: number) => `back to ${version}`,
    rollBack: 'Roll back to this',
    rollBackHint: (version: number) =>
      `The rules of version ${version} become a new version for everyone, and any candidate is withdrawn.`,
  },
  zh: {
    published: '新规则已生效',
    history: '历史版本',
    changes: '变更',
    restores: (version) => `回滚至 ${version}`,
    rollBack: '回滚到此版本',
    rollBackHint: (version) => `版本 ${version} 的规则将作为新版本对所有人生效，候选版本会被撤回。`,
  },
});

type Version = Schemas['PolicyVersionSummary'];

export function VersionChanges({ kind, version }: { kind: PolicyKind; version: number }): ReactElement {
  const detail = useApi('getPolicyVersion', { path: { kind, version: String(version) } });
  return <Loaded query={detail}>{({ changes }) => <Changes of={changes} />}</Loaded>;
}

/** `etag` is that of the version in force. */
export function History({ kind, etag }: { kind: PolicyKind; etag: string }): ReactElement {
  const isAdmin = useRole('admin');
  const rollBack = (version: number): Promise<unknown> =>
    api.rollBackPolicy({ path: { kind }, body: { version }, headers: { 'if-match': etag } });
  const columns: Column<Version>[] = [
    { head: w.version, cell: ({ version, restores }) => (restores ? `${version} · ${t.restores(restores)}` : version) },
    { head: w.status, cell: ({ status }) => <Status code={status} /> },
    { head: w.by, cell: ({ history }) => <Who actor={history[0]?.actor[0]} />, minor: true },
    { head: w.time, cell: ({ createdAt }) => <Time at={createdAt} />, minor: true },
    {
      cell: ({ version, status, baseVersion }) => (
        <>
          {baseVersion !== undefined && (
            <Peek label={t.changes}>
              <VersionChanges kind={kind} version={version} />
            </Peek>
          )}
          {isAdmin && status === 'superseded' && (
            <Action
              look="row"
              danger
              label={t.rollBack}
              hint={t.rollBackHint(version)}
              submit={() => rollBack(version)}
              done={t.published}
            />
          )}
        </>
      ),
    },
  ];
  return <PagedTable list="listPolicyVersions" request={{ path: { kind } }} label={t.history} columns={columns} />;
}
