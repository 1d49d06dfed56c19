import { NativeSelect } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { api, useApi } from '../kit/api.js';
import { FilterBar, TextFilter, useFilters } from '../kit/filters.js';
import { Action } from '../kit/form.js';
import { Facts, Loaded, Page } from '../kit/page.js';
import { type Column, DataTable, PagedTable } from '../kit/table.js';
import { choices, term } from '../kit/terms.js';
import { Code, Id, Status, Time } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Labels',
    hint: 'Documents that could not be labelled automatically. Each stays restricted until you label it.',
    empty: 'The queue is empty',
    find: 'Find any item by its ID',
    item: 'Item',
    label: 'Label',
    why: 'Why it waits',
    found: 'Found',
    suggested: 'The model suggests',
    review: 'Review',
    reviewHint: 'Countersign keeps no content. Open the item at its source, and then choose its label.',
  },
  zh: {
    title: '标签',
    hint: '无法自动分级的文档。在您确定标签之前，均按受限处理。',
    empty: '队列为空',
    find: '按编号查找任意条目',
    item: '条目',
    label: '标签',
    why: '待审原因',
    found: '检出内容',
    suggested: '模型建议',
    review: '审核',
    reviewHint: 'Countersign 不保存文档内容。请在来源处打开该条目，再选择标签。',
  },
});

type Item = Schemas['LabelledItem'];

const LABELS: Item['label'][] = [
  'public',
  'internal',
  'confidential',
  'personal',
  'financial',
  'contract',
  'medical',
  'restricted',
];

const findingsOf = ({ findings }: Item): string =>
  findings.map(({ type, count }) => `${String(type)} × ${String(count)}`).join(', ');

function Review({ item }: { item: Item }): ReactElement {
  const { id, digest, label, suggested } = item;
  return (
    <Action
      look="row"
      label={t.review}
      verb={w.save}
      hint={t.reviewHint}
      done={w.saved}
      submit={(answers) => api.reviewLabel({ body: { id, digest, label: answers.oneOf('label', LABELS) ?? label } })}
    >
      <Facts
        of={[
          [t.item, <Id id={id} whole />],
          [t.found, findingsOf(item)],
          [t.suggested, suggested && term(suggested)],
        ]}
      />
      <NativeSelect name="label" label={t.label} data={choices(LABELS)} defaultValue={label} data-autofocus />
    </Action>
  );
}

const COLUMNS: Column<Item>[] = [
  { head: t.item, cell: ({ id }) => <Code>{id}</Code> },
  { head: t.label, cell: ({ label }) => <Status code={label} /> },
  { head: t.why, cell: ({ waiting }) => waiting && term(waiting), minor: true },
  { head: w.time, cell: ({ labelledAt }) => <Time at={labelledAt} />, minor: true },
  { cell: (item) => <Review item={item} /> },
];

function Found({ id }: { id: string }): ReactElement {
  const item = useApi('getLabel', { query: { id } });
  return <Loaded query={item}>{(found) => <DataTable label={t.title} rows={[found]} columns={COLUMNS} />}</Loaded>;
}

export function Labels(): ReactElement {
  const id = useFilters().get('id');
  return (
    <Page title={t.title} hint={t.hint}>
      <FilterBar>
        <TextFilter name="id" label={t.find} />
      </FilterBar>
      {id === undefined ? (
        <PagedTable list="listLabelQueue" request={{}} label={t.title} columns={COLUMNS} empty={[t.empty]} />
      ) : (
        <Found id={id} />
      )}
    </Page>
  );
}
