import type { Language } from '#context/directory';
import type { ConsentRequest, Recipient, Terms } from './events.js';
import type { DateRange, Statistic } from './forms.js';
import type { AccessPolicy, Generalisation, Operation } from './policy.js';

/** English, then Chinese. */
type Wording = readonly [string, string];

const STATISTICS: Record<Statistic, Wording> = {
  sum: ['the total', '合计'],
  mean: ['the daily average', '日均值'],
  min: ['the lowest day', '最低一天的值'],
  max: ['the highest day', '最高一天的值'],
  latest: ['the latest day', '最近一天的值'],
};

const GENERALISED: Record<Generalisation, Wording> = {
  age_band: ['only the age band', '仅年龄段'],
  city: ['only the city', '仅城市'],
  masked_phone: ['only the last four digits', '仅后四位'],
  masked_email: ['only the first letter and the domain', '仅首字母和域名'],
};

const OPERATIONS: Record<Operation, Wording> = {
  read: ['read the raw values', '读取原始数据'],
  write: ['change it', '修改'],
  execute: ['carry it out', '执行'],
};

function extent({ field, operation, form }: Terms, { nodes }: AccessPolicy): Wording {
  if (form.kind === 'raw') return OPERATIONS[operation];
  if (form.kind === 'generalised') {
    const method = nodes[field]?.generalise;
    return method ? GENERALISED[method] : ['only a generalised value', '仅概括值'];
  }
  const [en, zh] = STATISTICS[form.statistic];
  if (form.kind !== 'answer') return [`only ${en}, roughly`, `仅${zh}的大致范围`];
  const [enTest, zhTest] = form.comparison === '>=' ? ['at least', '达到'] : ['below', '低于'];
  return [
    `only a yes or no, to whether ${en} is ${enTest} ${form.threshold}`,
    `仅回答是或否：${zh}是否${zhTest} ${form.threshold}`,
  ];
}

function dates({ from, to }: DateRange): Wording {
  if (from === undefined) return to === undefined ? ['all', '不限'] : [`up to ${to}`, `${to} 及以前`];
  if (to === undefined) return [`from ${from}`, `${from} 起`];
  return from === to ? [from, from] : [`${from} to ${to}`, `${from} 至 ${to}`];
}

function destination({ model, vendor }: Recipient, isRaw: boolean): Wording {
  const [en, zh] = isRaw
    ? ['Raw values go', '原始数据']
    : ['No raw values are shared. The result goes', '不提供原始数据。结果'];
  if (model === 'local') return [`${en} to a local model.`, `${zh}将交给本地模型。`];
  return vendor === undefined
    ? [`${en} to a cloud model whose vendor is unnamed.`, `${zh}将发送给云端模型，其供应商未登记名称。`]
    : [`${en} to a cloud model run by ${vendor}.`, `${zh}将发送给 ${vendor} 的云端模型。`];
}

export function titleOf(field: string, { nodes }: AccessPolicy, language: Language): string {
  const title = nodes[field]?.title;
  return title?.[language] ?? title?.en ?? field;
}

export function purposeTitleOf(purpose: string, { purposes }: AccessPolicy, language: Language): string {
  const title = purposes[purpose]?.title;
  return title?.[language] ?? title?.en ?? purpose;
}

/** How much of the field is asked for. */
export function extentOf(item: Terms, policy: AccessPolicy, language: Language): string {
  const [en, zh] = extent(item, policy);
  return language === 'zh' ? zh + (item.once ? '，仅一次' : '') : en + (item.once ? ', once' : '');
}

/** What approving the request consents to. It holds nothing that the agent wrote. */
export function statementOf(
  { purpose, recipient, items, range }: Pick<ConsentRequest, 'purpose' | 'recipient' | 'items' | 'range'>,
  agentName: string,
  policy: AccessPolicy,
  language: Language,
): string {
  const say = ([en, zh]: Wording): string => (language === 'zh' ? zh : en);
  const why = purposeTitleOf(purpose, policy, language);
  const what = items.map((item) => {
    const name = titleOf(item.field, policy, language);
    const how = extentOf(item, policy, language);
    return say([`${name} (${how})`, `${name}（${how}）`]);
  });
  const reads = items.filter(({ operation }) => operation === 'read');
  const isRaw = reads.some(({ form }) => form.kind === 'raw');
  const asks = say([
    `${agentName} asks, for ${why}: ${what.join('; ')}.`,
    `${agentName}为了${why}，请求：${what.join('；')}。`,
  ]);
  const when = say(dates(range));
  const flow =
    reads.length > 0 ? [say([`Dates: ${when}.`, `日期：${when}。`]), say(destination(recipient, isRaw))] : [];
  return [asks, ...flow].join(say([' ', '']));
}
