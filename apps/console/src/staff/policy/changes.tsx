import { Text } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import type { Glossary } from '../kit/glossaries/glossary.js';
import { DataTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { amount, Code, Dim } from '../kit/values.js';

const t = messages({
  en: { changes: 'Changes', setting: 'Setting', before: 'Before', after: 'After', same: 'Nothing differs' },
  zh: { changes: '变更', setting: '设置项', before: '变更前', after: '变更后', same: '没有差异' },
});

const SETTINGS: Glossary = {
  autoMaxMinor: ['Automatic, each', '单笔自动支付'],
  autoDailyMinor: ['Automatic, a day', '每日自动支付'],
  strongFromMinor: ['Strong factor from', '强验证起点'],
  singleMinor: ['Limit, each', '单笔限额'],
  dailyMinor: ['Limit, a day', '每日限额'],
  monthlyMinor: ['Limit, a month', '每月限额'],
  nightAlertFromMinor: ['Night alert from', '夜间告警起点'],
  refundApprovalAboveMinor: ['Second refund approval above', '退款双人审批起点'],
  perMinute: ['Payments a minute', '每分钟笔数'],
  perDay: ['Payments a day', '每日笔数'],
  blocked: ['Blocked categories', '禁止的类目'],
  sensitive: ['Sensitive categories', '敏感类目'],
  fromHour: ['Night starts, hour', '夜间开始（时）'],
  untilHour: ['Night ends, hour', '夜间结束（时）'],
  openSeconds: ['Seconds to confirm', '确认时限（秒）'],
  maxWaiting: ['Payments that may wait', '待确认笔数上限'],
  redeemSeconds: ['Seconds for the checkout to redeem', '收银台领取时限（秒）'],
  reportSeconds: ['Seconds for the checkout to report', '收银台回报时限（秒）'],
};

export const settingName = (name: string): string => term(name, SETTINGS);

type Change = Schemas['ValueChange'];

function Setting({ path }: Change): ReactElement {
  const [section, name = ''] = [path[0], path.at(-1)];
  if (section === 'nodes' || section === 'purposes' || !Object.hasOwn(SETTINGS, name))
    return <Code>{path.join(' › ')}</Code>;
  return <>{section === 'currencies' ? `${path[1] ?? ''} · ${settingName(name)}` : settingName(name)}</>;
}

function Value({ path, value, colour }: { path: string[]; value: unknown; colour: string }): ReactElement {
  if (value === undefined) return <Dim>—</Dim>;
  const isMoney = path[0] === 'currencies' && typeof value === 'number';
  return (
    <Text span inherit c={colour}>
      {isMoney ? amount(value, path[1] ?? '') : <Code>{JSON.stringify(value)}</Code>}
    </Text>
  );
}

export function Changes({ of }: { of: readonly Change[] }): ReactElement {
  if (of.length === 0) return <Dim>{t.same}</Dim>;
  return (
    <DataTable
      label={t.changes}
      rows={of}
      columns={[
        { head: t.setting, cell: (change) => <Setting {...change} /> },
        { head: t.before, cell: ({ path, before }) => <Value path={path} value={before} colour="red.7" /> },
        { head: t.after, cell: ({ path, after }) => <Value path={path} value={after} colour="green.7" /> },
      ]}
    />
  );
}
