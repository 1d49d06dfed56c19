import { Checkbox, Group, Textarea, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { api } from '../kit/api.js';
import { Page } from '../kit/page.js';
import { SearchedTable } from '../kit/searched-table.js';
import type { Column } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Code, Status } from '../kit/values.js';
import { w } from '../kit/words.js';
import { EntryForm } from './entry-form.js';

const t = messages({
  en: {
    title: 'Merchants',
    hint: 'Agents can pay only the merchants on this list.',
    empty: 'No merchants yet',
    add: 'Add a merchant',
    aliases: 'Other names',
    aliasesHint: 'What people call it, one name to a line. Words that name it can pay nobody else.',
    category: 'Category',
    categoryHint:
      'Such as retail, digital, medical or financial. The policy can block a category, or mark it sensitive.',
    trusted: 'Otherwise each user has to add it for themselves.',
    irreversible: 'Every payment needs a strong factor.',
    blocked: 'Nobody can pay it.',
  },
  zh: {
    title: '商户',
    hint: '智能体只能向此列表中的商户付款。',
    empty: '暂无商户',
    add: '添加商户',
    aliases: '别名',
    aliasesHint: '用户对它的其他叫法，每行一个。用户提到该商户时，不会自动付款给其他商户。',
    category: '类目',
    categoryHint: '例如 retail、digital、medical、financial。策略可以禁止某个类目，或将其标为敏感。',
    trusted: '否则每位用户都需自行添加该商户。',
    irreversible: '每笔付款都需要强验证。',
    blocked: '任何人都无法向其付款。',
  },
});

type Merchant = Schemas['Merchant'];

const FLAGS = ['trusted', 'irreversible', 'blocked'] as const;

function MerchantForm({ merchant }: { merchant?: Merchant }): ReactElement {
  const save = (id: string, answers: Answers): Promise<unknown> => {
    const flags = {
      trusted: answers.flag('trusted'),
      irreversible: answers.flag('irreversible'),
      blocked: answers.flag('blocked'),
    };
    // A name may hold a comma, so only a new line starts another.
    const aliases = answers
      .text('aliases')
      .split('\n')
      .map((name) => name.trim())
      .filter(Boolean);
    return api.saveMerchant({
      path: { id },
      body: { name: answers.text('name'), aliases, category: answers.text('category'), ...flags },
    });
  };
  return (
    <EntryForm list="listMerchants" entry={merchant} addLabel={t.add} save={save}>
      <Textarea
        name="aliases"
        label={t.aliases}
        description={t.aliasesHint}
        defaultValue={merchant?.aliases?.join('\n')}
      />
      <TextInput
        name="category"
        label={t.category}
        description={t.categoryHint}
        defaultValue={merchant?.category}
        required
      />
      {FLAGS.map((flag) => (
        <Checkbox key={flag} name={flag} label={term(flag)} description={t[flag]} defaultChecked={merchant?.[flag]} />
      ))}
    </EntryForm>
  );
}

const COLUMNS: Column<Merchant>[] = [
  { head: w.name, cell: ({ name }) => <Untrusted>{name}</Untrusted> },
  { head: w.id, cell: ({ id }) => <Code>{id}</Code>, minor: true },
  { head: t.category, cell: ({ category }) => <Code>{category}</Code>, minor: true },
  {
    head: w.status,
    cell: ({ trusted, blocked, irreversible }) => (
      <Group gap={4}>
        <Status code={blocked ? 'blocked' : trusted ? 'trusted' : 'unlisted'} />
        {irreversible && <Status code="irreversible" />}
      </Group>
    ),
  },
  { cell: (merchant) => <MerchantForm merchant={merchant} /> },
];

export function Merchants(): ReactElement {
  return (
    <Page title={t.title} hint={t.hint} actions={<MerchantForm />}>
      <SearchedTable
        list="listMerchants"
        by={['search', w.search]}
        label={t.title}
        columns={COLUMNS}

        empty={[t.empty]}
      />
    </Page>
  );
}
