import { Stack } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Empty } from '../../shared/states.js';
import { useApi } from '../kit/api.js';
import { ChoiceFilter, FilterBar, TextFilter, useFilters } from '../kit/filters.js';
import { Loaded, type Moment, Note, Timeline } from '../kit/page.js';
import { term } from '../kit/terms.js';
import { Code, Pill } from '../kit/values.js';
import { w } from '../kit/words.js';
import { type NodeRule, OPERATIONS, Rule } from './rule.js';

const t = messages({
  en: {
    field: 'Field',
    operation: 'Operation',
    ask: 'Name an agent, a purpose and a field',
    askHint: 'You get the path from the root of the tree to the field, and the rule on it that decides.',
    allowed: 'Allowed',
    denied: 'Denied',
    asOf: (version: number) =>
      `This is the answer of version ${version}, which may be newer than the access that you are looking into.`,
    consent: "Personal or sensitive data also needs its owner's consent.",
    level: (level: number) => `level ${level}`,
    shut: 'ignores the allows above it',
    decides: 'Decides',
    beaten: 'Overridden',
  },
  zh: {
    field: '字段',
    operation: '操作',
    ask: '请填写智能体、用途和字段',
    askHint: '将显示从权限树根节点到该字段的路径，以及起决定作用的规则。',
    allowed: '允许',
    denied: '拒绝',
    asOf: (version) => `这是版本 ${version} 的判定结果，该版本可能晚于您要调查的那次访问。`,
    consent: '个人数据或敏感数据还需获得所有者的授权。',
    level: (level) => `${level} 级`,
    shut: '不继承上级的允许规则',
    decides: '起决定作用',
    beaten: '已被例外覆盖',
  },
});

type Step = { node: string; level: number; owner: string; inherit: boolean; rules: (NodeRule & { index: number })[] };

function momentOf(
  { node, level, owner, inherit, rules }: Step,
  { allowed, rule, beats }: Schemas['Explanation'],
): Moment {
  const names = (ref: typeof rule, index: number): boolean => ref?.node === node && ref.index === index;
  return {
    key: node,
    tone: rule?.node === node ? (allowed ? 'green' : 'red') : 'gray',
    title: <Code>{node}</Code>,
    meta: [t.level(level), term(owner), !inherit && t.shut].filter(Boolean).join(' · '),
    body: rules.map((matching) => (
      <div key={matching.index}>
        <Rule of={matching} /> {names(rule, matching.index) && <Pill tone="brand">{t.decides}</Pill>}
        {names(beats, matching.index) && <Pill tone="gray">{t.beaten}</Pill>}
      </div>
    )),
  };
}

function Answer({ question }: { question: Schemas['ExplainRequest'] }): ReactElement {
  return (
    <Loaded query={useApi('explainAccess', { body: question })}>
      {(answer) => (
        <Stack maw={720}>
          <Note
            tone={answer.allowed ? 'green' : 'red'}
            title={`${answer.allowed ? t.allowed : t.denied} · ${term(answer.code)}`}
          >
            {answer.allowed && t.consent} {t.asOf(answer.policyVersion)}
          </Note>
          <Timeline of={(answer.path as Step[]).map((step) => momentOf(step, answer))} />
        </Stack>
      )}
    </Loaded>
  );
}

export function Why({ policy: { nodes = {}, purposes = {} } }: { policy: Schemas['AccessRules'] }): ReactElement {
  const { get, oneOf } = useFilters();
  const [agentId, purpose, node] = [get('agentId'), get('purpose'), get('node')];
  return (
    <>
      <FilterBar whole>
        <TextFilter name="agentId" label={w.agentId} />
        <TextFilter name="purpose" label={w.purpose} suggestions={Object.keys(purposes)} />
        <TextFilter name="node" label={t.field} suggestions={Object.keys(nodes)} />
        <ChoiceFilter name="operation" label={t.operation} codes={OPERATIONS} required />
      </FilterBar>
      {agentId && purpose && node ? (
        <Answer question={{ agentId, purpose, node, operation: oneOf('operation', OPERATIONS) }} />
      ) : (
        <Empty title={t.ask} hint={t.askHint} />
      )}
    </>
  );
}
