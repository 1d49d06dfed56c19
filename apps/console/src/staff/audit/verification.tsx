import { Button } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { download } from '../../shared/download.js';
import { count, relativeTime } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { api, useApi } from '../kit/api.js';
import { Action } from '../kit/form.js';
import { Facts, Figures, Loaded, Note, Page, Section } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { type Column, PagedTable } from '../kit/table.js';
import { Code, Id, Pill, Time } from '../kit/values.js';

const t = messages({
  en: {
    title: 'Verification',
    hint: 'The service hashes its own log again and again, and signs checkpoints of it.',
    intact: 'The log is intact',
    unchecked: 'The log has not been checked yet',
    diverged: 'The log differs from what was signed. Nothing more is signed.',
    check: 'Check now',
    checkHint: 'This hashes the next part of the log again, and compares it with what was signed.',
    checked: 'Last checked',
    pass: 'Last full pass',
    commits: 'Commits in that pass',
    signed: 'Commits signed',
    never: 'Not yet',
    checkpoints: 'Checkpoints',
    checkpointsHint:
      'Keep copies where the operator cannot reach them. Only such a copy can show that history was rewritten.',
    size: 'Commits',
    root: 'Root hash',
    signedAt: 'Signed',
    lost: 'Lost in a restore',
    download: 'Download',
    empty: 'No checkpoint has been signed yet',
    own: 'Check it yourself',
    key: 'Public key',
    offline: 'Offline',
  },
  zh: {
    title: '完整性校验',
    hint: '服务会反复重新计算日志的哈希，并对检查点签名。',
    intact: '日志完整无误',
    unchecked: '日志尚未校验',
    diverged: '日志与已签名的内容不一致，已停止签名。',
    check: '立即校验',
    checkHint: '重新计算下一段日志的哈希，并与已签名的内容比对。',
    checked: '最近校验',
    pass: '最近全量校验',
    commits: '全量校验的提交数',
    signed: '已签名的提交数',
    never: '尚未进行',
    checkpoints: '检查点',
    checkpointsHint: '请将副本保存在运营方无法触及之处。只有这样的副本才能证明历史是否被改写。',
    size: '提交数',
    root: '根哈希',
    signedAt: '签名时间',
    lost: '恢复备份时丢失',
    download: '下载',
    empty: '尚未签发检查点',
    own: '自行验证',
    key: '公钥',
    offline: '离线验证',
  },
});

const TONES = { intact: 'green', unchecked: 'yellow', diverged: 'red' } as const;

export function Verdict({ of: { status, fault } }: { of: Schemas['LogVerification'] }): ReactElement {
  return (
    <Note tone={TONES[status]} title={t[status]}>
      {fault}
    </Note>
  );
}

const COLUMNS: Column<Schemas['LogCheckpoint']>[] = [
  { head: t.signedAt, cell: ({ signedAt }) => <Time at={signedAt} /> },
  { head: t.size, cell: ({ treeSize }) => count(treeSize), right: true },
  { head: t.root, cell: ({ rootHash }) => <Id id={rootHash} />, minor: true },
  {
    cell: ({ treeSize, note, lostInRestore }) => (
      <>
        {lostInRestore && <Pill tone="red">{t.lost}</Pill>}
        <Button size="compact-xs" variant="subtle" onClick={() => download(`checkpoint-${treeSize}.txt`, note)}>
          {t.download}
        </Button>
      </>
    ),
  },
];

export function Verification(): ReactElement {
  const key = useApi('getAuditKey', {}).data?.key;
  const ago = (at: string | null): string => (at === null ? t.never : relativeTime(at));
  const check = (
    <Action
      look="primary"
      label={t.check}
      hint={t.checkHint}
      submit={() => api.verifyNow()}
      done={({ status }) => t[status]}
    />
  );
  return (
    <Page title={t.title} hint={t.hint} actions={check}>
      <Loaded query={useApi('getVerification', {})}>
        {(verification) => (
          <>
            <Verdict of={verification} />
            <Figures
              of={[
                [t.checked, ago(verification.checkedAt)],
                [t.pass, ago(verification.verifiedAt)],
                [t.commits, count(verification.verifiedCommits)],
                [t.signed, count(verification.checkpoint?.treeSize ?? 0)],
              ]}
            />
          </>
        )}
      </Loaded>
      <Section title={t.own}>
        <Facts
          of={[
            [t.key, key && <Id id={key} whole />],
            [t.offline, <Code>countersign audit verify FOLDER --key PUBLIC_KEY</Code>],
          ]}
        />
      </Section>
      {useRole('auditor') && (
        <Section title={t.checkpoints} hint={t.checkpointsHint}>
          <PagedTable list="listCheckpoints" request={{}} label={t.checkpoints} columns={COLUMNS} empty={[t.empty]} />
        </Section>
      )}
    </Page>
  );
}
