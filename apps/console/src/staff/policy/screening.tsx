import type { ReactElement } from 'react';
import { messages } from '../../shared/language.js';
import { api, useVersioned } from '../kit/api.js';
import { Loaded, Page, Section } from '../kit/page.js';
import { DataTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Code, Json } from '../kit/values.js';
import { w } from '../kit/words.js';
import { JsonEditor } from './json-editor.js';

const t = messages({
  en: {
    title: 'Screening',
    hint: "What is taken out of an agent's output for each audience. A change takes effect at once, with no trial.",
    publish: 'Publish',
    audiences: 'Audiences',
    redact: 'Redact from level',
    block: 'Block from level',
    lists: 'Term lists',
    level: 'Level',
    terms: 'Terms',
    whole: 'The whole policy',
  },
  zh: {
    title: '输出筛查',
    hint: '针对不同受众，从智能体的输出中去除哪些内容。修改立即生效，没有试运行。',
    publish: '发布',
    audiences: '受众',
    redact: '脱敏起始级别',
    block: '拦截起始级别',
    lists: '词表',
    level: '级别',
    terms: '词条数',
    whole: '完整策略',
  },
});

export function Screening(): ReactElement {
  return (
    <Loaded query={useVersioned('getScreeningPolicy')}>
      {({ document, etag }) => {
        const save = (body: object): Promise<unknown> =>
          api.setScreeningPolicy({ body, headers: { 'if-match': etag } });
        return (
          <Page
            title={t.title}
            hint={t.hint}
            actions={<JsonEditor document={document} verb={t.publish} save={save} done={w.saved} />}
          >
            <Section title={t.audiences}>
              <DataTable
                label={t.audiences}
                rows={Object.entries(document.audiences ?? {})}
                columns={[
                  { head: w.name, cell: ([name]) => term(name) },
                  { head: t.redact, cell: ([, { redactFrom }]) => redactFrom ?? '—', right: true },
                  { head: t.block, cell: ([, { blockFrom }]) => blockFrom ?? '—', right: true },
                ]}
              />
            </Section>
            <Section title={t.lists}>
              <DataTable
                label={t.lists}
                rows={Object.entries(document.termLists ?? {})}
                columns={[
                  { head: w.name, cell: ([name]) => <Code>{name}</Code> },
                  { head: t.level, cell: ([, { level }]) => level, right: true },
                  { head: t.terms, cell: ([, { terms }]) => terms.length, right: true },
                ]}
              />
            </Section>
            <Json value={document} label={t.whole} />
          </Page>
        );
      }}
    </Loaded>
  );
}
