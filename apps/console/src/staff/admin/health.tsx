import type { ReactElement } from 'react';
import { ApiError, type Schemas } from '#client';
import { count, dateTime, duration } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { Verdict } from '../audit/verification.js';
import { api, useApi } from '../kit/api.js';
import { Action } from '../kit/form.js';
import { Figures, Loaded, Note, Page, Section, Split } from '../kit/page.js';
import { type Column, DataTable, PagedTable } from '../kit/table.js';
import { Code, Dim, Pill, Time } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'System health',
    hint: 'As the instance that answers sees it. This page refreshes by itself.',
    ready: 'Ready for commands',
    notReady: 'Not ready',
    paused: (since: string) => `Paused since ${since}. No money moves and no data is released.`,
    restored: 'Restored from a backup, and not yet compared with the providers.',
    log: 'Event log',
    vault: 'Vault',
    readModels: 'Read models',
    up: 'Reachable',
    down: 'Unreachable',
    unknown: 'Unknown outcomes',
    oldest: (age: string) => `oldest ${age}`,
    current: 'Up to date',
    rebuilding: 'Rebuilding',
    behind: (commits: string, time: string) => `${commits} commits, ${time} behind`,
    jobs: 'Failed jobs',
    noJobs: 'No job has failed',
    job: 'Job',
    timers: 'Without Redis, jobs run on timers and are never given up. Each error goes to the log.',
    retry: 'Retry',
    retryAll: 'Retry all',
    retryHint: 'Every job is safe to run again.',
    retried: (size: number) => `${size} will be tried again`,
  },
  zh: {
    title: '系统状态',
    hint: '以响应本次请求的实例为准。本页会自动刷新。',
    ready: '运行正常',
    notReady: '未就绪',
    paused: (since) => `自 ${since} 起已暂停，不会发生资金变动，也不会放行数据。`,
    restored: '已从备份恢复，尚未与支付机构核对。',
    log: '事件日志',
    vault: '密钥库',
    readModels: '读模型',
    up: '可连接',
    down: '无法连接',
    unknown: '结果未知的交易',
    oldest: (age) => `最久 ${age}`,
    current: '已同步',
    rebuilding: '重建中',
    behind: (commits, time) => `落后 ${commits} 次提交，${time}`,
    jobs: '失败的后台任务',
    noJobs: '没有失败的任务',
    job: '任务',
    timers: '未使用 Redis 时，任务由定时器运行并会一直重试，每次出错都会写入日志。',
    retry: '重试',
    retryAll: '全部重试',
    retryHint: '所有任务都可以安全地重复执行。',
    retried: (size) => `将重试 ${size} 个任务`,
  },
});

/** Lists answer 503 from this far behind. */
const STALE_SECONDS = 5;

function Lag({ of: { rebuilding, lagCommits, lagSeconds } }: { of: Schemas['ProjectionLag'] }): ReactElement {
  if (rebuilding) return <Pill tone="yellow">{t.rebuilding}</Pill>;
  if (lagCommits === 0) return <Pill tone="green">{t.current}</Pill>;
  const tone = lagSeconds >= STALE_SECONDS ? 'red' : 'gray';
  return <Pill tone={tone}>{t.behind(count(lagCommits), duration(lagSeconds * 1_000))}</Pill>;
}

function Retry({ job }: { job?: Schemas['FailedJob'] }): ReactElement {
  return (
    <Action
      look={job ? 'row' : 'plain'}
      label={job ? t.retry : t.retryAll}
      hint={t.retryHint}
      submit={() => api.retryFailedJobs({ body: { job: job?.job, id: job?.id } })}
      done={({ retried }) => t.retried(retried)}
    />
  );
}

const JOBS: Column<Schemas['FailedJob']>[] = [
  { head: t.job, cell: ({ job, id }) => <Code>{`${job} ${id}`}</Code> },
  { head: w.reason, cell: ({ reason }) => <Untrusted>{reason}</Untrusted> },
  { head: w.time, cell: ({ failedAt }) => <Time at={failedAt} />, minor: true },
  { cell: (job) => <Retry job={job} /> },
];

const PROJECTIONS: Column<Schemas['ProjectionLag']>[] = [
  { head: w.name, cell: ({ name }) => <Code>{name}</Code> },
  { head: w.status, cell: (projection) => <Lag of={projection} />, right: true },
];

function Report({ of: health }: { of: Schemas['ServiceHealth'] }): ReactElement {
  const { ready, problems, pausedAt, restoreUnchecked, stores, unknownOutcomes: unknown, verification } = health;
  const reach = (name: keyof typeof stores): [string, ReactElement] => [
    t[name],
    <Pill tone={stores[name] ? 'green' : 'red'}>{stores[name] ? t.up : t.down}</Pill>,
  ];
  const oldest = unknown && unknown.count > 0 ? ` · ${t.oldest(duration(unknown.oldestSeconds * 1_000))}` : '';
  return (
    <>
      <Split even>
        <Note tone={ready ? 'green' : 'red'} title={ready ? t.ready : t.notReady}>
          {problems.join(' ')}
        </Note>
        {verification && <Verdict of={verification} />}
      </Split>
      {pausedAt !== null && <Note tone="red">{t.paused(dateTime(pausedAt))}</Note>}
      {restoreUnchecked && <Note tone="yellow">{t.restored}</Note>}
      <Figures
        of={[
          reach('log'),
          reach('vault'),
          reach('readModels'),
          [t.unknown, unknown ? count(unknown.count) + oldest : '—'],
        ]}
      />
    </>
  );
}

function FailedJobs(): ReactElement {
  const { data, error } = useApi('listFailedJobs', { query: { limit: 1 } });
  const hasNoQueue = error instanceof ApiError && error.code === 'no_job_queue';
  return (
    <Section title={t.jobs} actions={data && data.items.length > 0 && <Retry />}>
      {hasNoQueue && <Dim>{t.timers}</Dim>}
      {!hasNoQueue && (data ?? error) && (
        <PagedTable list="listFailedJobs" request={{}} label={t.jobs} columns={JOBS} empty={[t.noJobs]} />
      )}
    </Section>
  );
}

export function Health(): ReactElement {
  const health = useApi('getHealth', {}, { pollWhile: () => true });
  return (
    <Page title={t.title} hint={t.hint}>
      <Loaded query={health}>{(report) => <Report of={report} />}</Loaded>
      <Split>
        <FailedJobs />
        {health.data?.projections && (
          <Section title={t.readModels}>
            <DataTable label={t.readModels} rows={health.data.projections} columns={PROJECTIONS} />
          </Section>
        )}
      </Split>
    </Page>
  );
}
